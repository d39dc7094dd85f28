// The operands and results of the current call, indexed as in `run` of js/runtime/run.ts.
#pragma once

#include <emscripten/bind.h>

#include <cstdint>
#include <optional>

#include "core/dims.h"
#include "core/sink.h"
#include "core/source.h"
#include "core/status.h"

namespace tensorlane::inline wasm {

using emscripten::constant;
using emscripten::enum_;
using emscripten::function;
using emscripten::register_optional;
using emscripten::value_object;

// A tensor operand. A number arrives as a float64 tensor of rank 0.
Source GetInput(int operand);
std::optional<Source> GetOptionalInput(int operand);

// An array of integers, or the shape of a tensor operand.
Dims GetIntListOperand(int operand);
std::optional<Dims> GetOptionalIntListOperand(int operand);

inline Sink GetOutput(int result) { return Sink(result); }

// Every binding returns this. It is the address of the `ErrorInfo`, or 0 on success.
inline int32_t FinishCall(Status status) { return static_cast<int32_t>(reinterpret_cast<uintptr_t>(status.error())); }

}  // namespace tensorlane::inline wasm
