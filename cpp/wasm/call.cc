#include "wasm/call.h"

#include <span>
#include <utility>

#include "wasm/call_frame.h"

namespace tensorlane::inline wasm {
namespace {

using Kind = Descriptor::Kind;

bool IsPresent(int operand) {
  const CallFrame& frame = GetCallFrame();
  return operand < frame.operand_count && frame.operands[operand].kind != Kind::kAbsent;
}

std::span<const int32_t> GetDims(const Descriptor& descriptor) { return {descriptor.dims, descriptor.rank}; }

}  // namespace

Source GetInput(int operand) {
  const Descriptor& descriptor = GetCallFrame().operands[operand];
  const void* pointer = descriptor.kind == Kind::kNumber ? &descriptor.number : descriptor.direct_pointer;
  return {operand, static_cast<DType>(descriptor.dtype), GetDims(descriptor), pointer};
}

std::optional<Source> GetOptionalInput(int operand) {
  if (!IsPresent(operand)) return std::nullopt;
  return GetInput(operand);
}

Dims GetIntListOperand(int operand) { return Dims(GetDims(GetCallFrame().operands[operand])); }

std::optional<Dims> GetOptionalIntListOperand(int operand) {
  if (!IsPresent(operand)) return std::nullopt;
  return std::optional<Dims>(std::in_place, GetDims(GetCallFrame().operands[operand]));
}

}  // namespace tensorlane::inline wasm
