#pragma once

#include <cstdint>

#include "core/sink.h"
#include "core/source.h"
#include "core/tiles.h"
#include "primitives/fft/table_layout.h"

namespace tensorlane::audio {

// Scratch does not outlive a call, so the caller caches an op's tables: it receives them as a result, and passes them
// as an operand to later calls with the same configuration.
struct TableCache {
  const Source* cached;  // null on a cache miss
  Sink built;            // opened on a cache miss
};

// `Tables` has AssignTables(TableLayout*) and BuildTables(). A zero-copy cached block is used in place.
template <class Tables>
Status LoadTables(TableCache cache, Tables* tables) {
  if (cache.cached) {
    TableLayout layout(const_cast<int32_t*>(ReadAll<int32_t>(*cache.cached)));
    tables->AssignTables(&layout);
    assert(layout.word_count() == cache.cached->count());
    return {};
  }
  TableLayout counter;
  tables->AssignTables(&counter);
  auto* const block = Allocate<int32_t>(counter.word_count());
  TableLayout layout(block);
  tables->AssignTables(&layout);
  tables->BuildTables();
  TL_TRY(cache.built.Open(DType::kInt32, {static_cast<int64_t>(layout.word_count())}));
  cache.built.Write(0, layout.word_count(), block);
  return {};
}

}  // namespace tensorlane::audio
