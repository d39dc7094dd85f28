#include "primitives/selection/top_k_selector.h"

#include <algorithm>
#include <cassert>
#include <limits>

#include "core/copy.h"
#include "core/dims.h"
#include "core/scratch.h"
#include "core/zeros.h"

namespace tensorlane::inline selection {
namespace {

constexpr size_t kMaxInsertionSortCount = 16;
constexpr int kMaxBucketBits = 14;
constexpr size_t kInitialCapacity = kTileBytes / sizeof(ScoredIndex);

// `destination` may be `source`.
void InsertionSort(const ScoredIndex* source, ScoredIndex* destination, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const ScoredIndex entry = source[i];
    ScoredIndex* slot = destination + i;
    for (; slot != destination && slot[-1].key < entry.key; --slot) *slot = slot[-1];
    *slot = entry;
  }
}

struct BucketMap {
  uint64_t max_key;
  int shift;

  size_t GetBucket(uint64_t key) const { return static_cast<size_t>((max_key - key) >> shift); }
};

// Buckets that divide a range of keys evenly, best first, with about one entry per bucket.
struct Histogram {
  BucketMap map;
  uint32_t* offsets;  // of each bucket in sorted order, followed by the entry count
};

Histogram ComputeHistogram(const ScoredIndex* entries, size_t count) {
  assert(count > 0);
  uint64_t min_key = entries[0].key;
  uint64_t max_key = min_key;
  for (size_t i = 1; i < count; ++i) {
    min_key = std::min(min_key, entries[i].key);
    max_key = std::max(max_key, entries[i].key);
  }
  const int bits = std::min(kMaxBucketBits, static_cast<int>(std::bit_width(count)));
  const BucketMap map{max_key, std::max(0, static_cast<int>(std::bit_width(max_key - min_key)) - bits)};
  const size_t bucket_count = map.GetBucket(min_key) + 1;
  auto* offsets = AllocateZeros<uint32_t>(bucket_count + 1);
  for (size_t i = 0; i < count; ++i) ++offsets[map.GetBucket(entries[i].key) + 1];
  uint32_t total = 0;
  for (size_t bucket = 1; bucket <= bucket_count; ++bucket) offsets[bucket] = total += offsets[bucket];
  return {map, offsets};
}

// A stable most-significant-digit radix sort of the best `k` entries: it recurses only into buckets that overlap them.
void PartialRadixSort(ScoredIndex* entries, ScoredIndex* buffer, size_t count, size_t k) {
  if (count <= kMaxInsertionSortCount) return InsertionSort(entries, entries, count);
  const ScratchScope scope;
  const auto [map, offsets] = ComputeHistogram(entries, count);
  if (offsets[1] == count) return;
  for (size_t i = 0; i < count; ++i) buffer[offsets[map.GetBucket(entries[i].key)]++] = entries[i];

  // A run of small buckets is nearly sorted, so one insertion sort handles all of it.
  size_t sorted_count = 0;
  size_t begin = 0;
  for (const uint32_t* end = offsets; begin < std::min(k, count); begin = *end++) {
    const size_t size = *end - begin;
    if (size <= kMaxInsertionSortCount) continue;
    InsertionSort(buffer + sorted_count, entries + sorted_count, begin - sorted_count);
    CopyRows(entries + begin, 0, buffer + begin, 0, size * sizeof(ScoredIndex), 1);
    PartialRadixSort(entries + begin, buffer + begin, size, k - begin);
    sorted_count = *end;
  }
  InsertionSort(buffer + sorted_count, entries + sorted_count, begin - sorted_count);
}

}  // namespace

void TopKSelector::Reserve(size_t push_count) { SetCapacity(std::min(GetMaxCapacity(), push_count)); }

double TopKSelector::GetScoreThreshold() const {
  const uint64_t lowest_key = ScoredIndex::FromScore(-std::numeric_limits<double>::infinity(), 0).key;
  return ScoredIndex{std::max(min_key_, lowest_key + 1) - 1, 0, false}.score();
}

std::span<const ScoredIndex> TopKSelector::GetSortedEntries() {
  // This shrinks the sort's buffer.
  if (count_ > kInitialCapacity && count_ - count_ / 4 > k_) DropWorstBuckets();
  const ScratchScope scope;
  PartialRadixSort(entries_.begin(), Allocate<ScoredIndex>(count_), count_, k_);
  count_ = std::min(count_, k_);
  // A later entry must be above the k-th. The increment saturates at NaN's key.
  if (count_ == k_ && k_ > 0) min_key_ = std::max(entries_[k_ - 1].key, entries_[k_ - 1].key + 1);
  return {entries_.begin(), count_};
}

// With this capacity, each compaction frees at least half of the entries beyond k.
size_t TopKSelector::GetMaxCapacity() const { return 2 * std::min<size_t>(k_, kMaxElements / 2) + 32; }

void TopKSelector::SetCapacity(size_t capacity) {
  entries_.reserve(capacity);
  entries_.resize(std::max(capacity, entries_.size()));
}

// Drops the buckets after the one that contains the k-th entry, which costs far less than sorting.
void TopKSelector::DropWorstBuckets() {
  assert(count_ > k_);
  const ScratchScope scope;
  const auto [map, offsets] = ComputeHistogram(entries_.begin(), count_);
  size_t bucket = 0;
  while (offsets[bucket + 1] < k_) ++bucket;
  if (offsets[bucket + 1] == count_) return;
  const uint64_t min_key = map.max_key - (uint64_t{bucket + 1} << map.shift) + 1;
  ScoredIndex* destination = entries_.begin();
  for (const ScoredIndex& entry : std::span(entries_.begin(), count_)) {
    const bool is_retained = entry.key >= min_key;
    *destination = entry;
    destination += is_retained ? 1 : 0;
  }
  count_ = destination - entries_.begin();
  min_key_ = std::max(min_key_, min_key);
}

void TopKSelector::GrowOrCompact() {
  const size_t capacity = entries_.size();
  if (count_ / 2 <= k_) return SetCapacity(std::min(GetMaxCapacity(), std::max(kInitialCapacity, 4 * capacity)));
  DropWorstBuckets();
  if (count_ - k_ > (capacity - k_) / 2) GetSortedEntries();
}

}  // namespace tensorlane::inline selection
