#pragma once

#include <optional>

#include "ops/audio/table_cache.h"
#include "wasm/call.h"

namespace tensorlane::audio {

// The operands of a binding that uses tables, as js/ops/audio/table-cache.ts passes them. Result 1 is new tables.
struct Operands {
  Source input = GetInput(0);
  std::optional<Source> tables = GetOptionalInput(1);
  std::optional<Source> window = GetOptionalInput(2);

  TableCache GetTableCache() const { return {tables ? &*tables : nullptr, GetOutput(1)}; }
  const Source* GetWindow() const { return window ? &*window : nullptr; }
};

}  // namespace tensorlane::audio
