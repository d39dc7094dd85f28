#include "ops/scores/kernels/row_sorter.h"

#include <bit>
#include <cassert>
#include <utility>

#include "core/scratch.h"
#include "core/zeros.h"
#include "simd/reduce.h"

namespace tensorlane::scores {
namespace {

constexpr size_t kDigitBits = 11;
constexpr size_t kDigitCount = 3;
constexpr size_t kBucketCount = size_t{1} << kDigitBits;

constexpr size_t GetDigit(uint64_t entry, size_t digit) {
  return (static_cast<uint32_t>(entry) >> (digit * kDigitBits)) % kBucketCount;
}

// Maps the bits of floats to keys that increase as the floats decrease. It is its own inverse.
HWY_INLINE Vec<uint32_t> FlipBits(Vec<uint32_t> bits) {
  return hn::Xor(bits, hn::ShiftRight<1>(hn::BitCast(kU32, hn::ShiftRight<31>(hn::BitCast(kI32, hn::Not(bits))))));
}

// A stable least-significant-digit radix sort by key. Returns whichever of the two arrays has the result.
uint64_t* SortEntries(uint64_t* entries, uint64_t* buffer, size_t count) {
  auto* offsets = AllocateZeros<uint32_t>(kDigitCount * kBucketCount);
  for (const uint64_t entry : std::span(entries, count)) {
    Unroll<kDigitCount>([&](size_t digit) { ++offsets[digit * kBucketCount + GetDigit(entry, digit)]; });
  }
  for (size_t digit = 0; digit < kDigitCount; ++digit, offsets += kBucketCount) {
    if (offsets[GetDigit(entries[0], digit)] == count) continue;
    uint32_t total = 0;
    for (uint32_t& offset : std::span(offsets, kBucketCount)) total += std::exchange(offset, total);
    for (const uint64_t entry : std::span(entries, count)) buffer[offsets[GetDigit(entry, digit)]++] = entry;
    std::swap(entries, buffer);
  }
  return entries;
}

}  // namespace

RowSorter::RowSorter(size_t length, NanRank nan_rank)
    : length_(length), nan_rank_(nan_rank), entries_(Allocate<uint64_t>(uint64_t{length} + kLanes<float>)) {}

// -0 has the key of +0, and sets the top bit of its index.
void RowSorter::SetScores(std::span<const float> scores, size_t first_index) const {
  assert(first_index + scores.size() <= length_);
  const auto nan_key = hn::Set(kU32, nan_rank_ == NanRank::kHighest ? 0 : ~uint32_t{0});
  const auto step = SplatConstant<uint32_t{kLanes<float>}>();
  auto indices = hn::Iota(kU32, first_index);
  auto* destination = reinterpret_cast<uint32_t*>(entries_ + first_index);
  for (size_t i = 0; i < scores.size(); i += kLanes<float>, indices = hn::Add(indices, step)) {
    const auto values = hn::LoadU(kF32, scores.data() + i);
    const auto bits = hn::BitCast(kU32, hn::Add(values, hn::Zero(kF32)));
    const auto is_nan = hn::RebindMask(kU32, hn::IsNaN(values));
    const auto keys = hn::IfThenElse(is_nan, nan_key, FlipBits(bits));
    const auto flagged = hn::Or(indices, hn::IfThenZeroElse(is_nan, hn::Xor(bits, hn::BitCast(kU32, values))));
    hn::StoreU(hn::InterleaveLower(kU32, keys, flagged), kU32, destination + 2 * i);
    hn::StoreU(hn::InterleaveUpper(kU32, keys, flagged), kU32, destination + 2 * i + kLanes<float>);
  }
}

void RowSorter::WriteBest(size_t k, float* values, int32_t* indices) const {
  assert(k <= length_);
  const ScratchScope scope;
  const auto* sorted = reinterpret_cast<const uint32_t*>(SortEntries(entries_, Allocate<uint64_t>(length_), length_));
  const auto sign_bit = SplatConstant<uint32_t{1} << 31>();
  for (size_t i = 0; i < k; i += kLanes<float>) {
    const auto low = hn::LoadU(kU32, sorted + 2 * i);
    const auto high = hn::LoadU(kU32, sorted + 2 * i + kLanes<float>);
    const auto flagged = hn::ConcatOdd(kU32, high, low);
    const auto bits = hn::Or(FlipBits(hn::ConcatEven(kU32, high, low)), hn::And(flagged, sign_bit));
    hn::StoreN(hn::BitCast(kF32, bits), kF32, values + i, k - i);
    hn::StoreN(hn::BitCast(kI32, hn::AndNot(sign_bit, flagged)), kI32, indices + i, k - i);
  }
}

}  // namespace tensorlane::scores
