#include "ops/pooling/kernels/key.h"

#include <cassert>

#include "ops/pooling/kernels/reduce_loops.h"
#include "simd/constants.h"

namespace tensorlane::pooling {
namespace {

constexpr Tag<int64_t> kInt64Tag;

template <class Transform>
HWY_INLINE void TransformBytes(const void* input, size_t byte_count, void* output, Transform transform) {
  ForEachBlock<kBlockBytes>(byte_count, static_cast<uint8_t*>(output), [&](size_t offset, uint8_t* block) {
    const uint8_t* source = HidePointer(static_cast<const uint8_t*>(input) + offset);
    Unroll<kBlockVectors>(
        [&](size_t i) { StoreBytes(transform(LoadBytes(source + i * kVectorBytes)), block + i * kVectorBytes); });
  });
}

HWY_NOINLINE void FlipSignBits(const void* input, size_t element_size, size_t count, void* output) {
  uint64_t pattern = 0;
  for (size_t bit = 8 * element_size - 1; bit < 64; bit += 8 * element_size) pattern |= uint64_t{1} << bit;
  const Bytes sign_bits = BroadcastPattern(pattern);
  TransformBytes(input, count * element_size, output, [&](Bytes bytes) { return hn::Xor(bytes, sign_bits); });
}

// Converts between sign-magnitude order and two's complement order. It is its own inverse.
HWY_INLINE Vec<int16_t> InvertNegativeMagnitudes(Vec<int16_t> bits, Vec<int16_t> magnitude_mask) {
  return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), magnitude_mask));
}

// After InvertNegativeMagnitudes, negative NaNs are the lowest keys. Subtracting their count wraps them to the highest.
constexpr int16_t kNegativeFloat16NanCount = 0x3FF;

// Maps floats to signed integers in the same order: both zeros to 0, and every NaN to the greatest ordinal.
template <class T>
HWY_INLINE auto ComputeOrdinals(Vec<T> values, Vec<T> quiet_nan) {
  const hn::RebindToSigned<Tag<T>> d;
  const auto sign = hn::BroadcastSignBit(hn::BitCast(d, values));
  const auto ordinals = hn::Sub(hn::Xor(hn::BitCast(d, hn::Abs(values)), sign), sign);
  return hn::IfThenElse(hn::RebindMask(d, hn::IsNaN(values)), hn::BitCast(d, quiet_nan), ordinals);
}

constexpr auto kFloat32IndexMask = static_cast<uint32_t>(kMaxFloat32IndexCount - 1);
constexpr uint32_t kFloat32SignBit = 0x80000000;

// From the most significant bit: 0, the 32-bit ordinal as unsigned, the inverted 30-bit index, and the sign, for -0.
void EncodeNarrowKeys(const float* values, size_t count, uint32_t first_index, uint64_t* keys) {
  const auto quiet_nan = hn::BitCast(kF32, SplatConstant<uint32_t{0x7FC00000}>());
  const auto sign_bit = SplatConstant<kFloat32SignBit>();
  const auto index_step = SplatConstant<uint32_t{2 * kLanes<float>}>();
  auto index_bits = hn::ShiftLeft<1>(hn::Sub(hn::Set(kU32, kFloat32IndexMask), hn::Iota(kU32, first_index)));
  ForEachBlock<8>(count, keys, [&](size_t offset, uint64_t* block) {
    Unroll<2>([&](size_t i) {
      const auto value = hn::LoadU(kF32, values + offset + 4 * i);
      const auto ordinal = hn::BitCast(kU32, ComputeOrdinals<float>(value, quiet_nan));
      const auto high = hn::ShiftRight<1>(hn::Xor(ordinal, sign_bit));
      const auto low = hn::Or3(hn::ShiftLeft<31>(ordinal), index_bits, hn::ShiftRight<31>(hn::BitCast(kU32, value)));
      hn::StoreU(hn::InterleaveLower(kU32, low, high), kU32, reinterpret_cast<uint32_t*>(block + 4 * i));
      hn::StoreU(hn::InterleaveUpper(kU32, low, high), kU32, reinterpret_cast<uint32_t*>(block + 4 * i + 2));
      index_bits = hn::Sub(index_bits, index_step);
    });
  });
}

void DecodeNarrowKeys(const uint32_t* keys, size_t count, float* values, uint32_t* indices) {
  const auto load_low_words = [&](size_t index) {
    return hn::ConcatEven(kU32, hn::LoadU(kU32, keys + 2 * index + 4), hn::LoadU(kU32, keys + 2 * index));
  };
  const auto sign_bit = SplatConstant<kFloat32SignBit>();
  ForEachBlock<8>(count, values, [&](size_t offset, float* block) {
    Unroll<2>([&](size_t i) {
      const uint32_t* words = keys + 2 * offset + 8 * i;
      const auto low = load_low_words(offset + 4 * i);
      const auto high = hn::ConcatOdd(kU32, hn::LoadU(kU32, words + 4), hn::LoadU(kU32, words));
      const auto ordinal = hn::Xor(hn::Or(hn::ShiftLeft<1>(high), hn::ShiftRight<31>(low)), sign_bit);
      const auto magnitude = hn::BitCast(kU32, hn::Abs(hn::BitCast(kI32, ordinal)));
      hn::StoreU(hn::BitCast(kF32, hn::Or(magnitude, hn::ShiftLeft<31>(low))), kF32, block + 4 * i);
    });
  });
  const auto index_mask = SplatConstant<kFloat32IndexMask>();
  ForEachBlock<16>(count, indices, [&](size_t offset, uint32_t* block) {
    Unroll<4>([&](size_t i) {
      hn::StoreU(hn::AndNot(hn::ShiftRight<1>(load_low_words(offset + 4 * i)), index_mask), kU32, block + 4 * i);
    });
  });
}

// XOR with this maps a 64-bit integer of `dtype` to an int64 in the same order.
HWY_INLINE Vec<int64_t> GetSignFlipMask(DType dtype) {
  return hn::Set(kInt64Tag, dtype == DType::kUint64 ? INT64_MIN : 0);
}

// The first int64 of a pair has the inverted index in its high word, and the sign, for -0, in its lowest bit.
void EncodeWideKeys(const int64_t* values, DType dtype, size_t count, int64_t first_index, int64_t* keys) {
  const auto flip_mask = GetSignFlipMask(dtype);
  const auto quiet_nan = hn::BitCast(kF64, SplatConstant<uint64_t{0x7FF8000000000000}>());
  const auto index_step = SplatConstant<(int64_t{2} << 32)>();
  auto index_bits = hn::ShiftLeft<32>(hn::Sub(hn::Set(kInt64Tag, INT32_MAX), hn::Iota(kInt64Tag, first_index)));
  ForEachBlock<4>(2 * count, keys, [&](size_t offset, int64_t* block) {
    const auto value = hn::LoadU(kInt64Tag, values + offset / 2);
    const auto ordinal =
        IsFloat(dtype) ? ComputeOrdinals<double>(hn::BitCast(kF64, value), quiet_nan) : hn::Xor(value, flip_mask);
    const auto low = hn::Sub(index_bits, hn::BroadcastSignBit(value));
    hn::StoreU(hn::InterleaveLower(kInt64Tag, low, ordinal), kInt64Tag, block);
    hn::StoreU(hn::InterleaveUpper(kInt64Tag, low, ordinal), kInt64Tag, block + 2);
    index_bits = hn::Sub(index_bits, index_step);
  });
}

void DecodeWideKeys(const int64_t* keys, DType dtype, size_t count, int64_t* values, int32_t* indices) {
  const auto flip_mask = GetSignFlipMask(dtype);
  const auto load_key = [&](size_t index) { return hn::LoadU(kInt64Tag, keys + 2 * index); };
  const auto load_lows = [&](size_t index) {
    return hn::InterleaveLower(kInt64Tag, load_key(index), load_key(index + 1));
  };
  ForEachBlock<2>(count, values, [&](size_t offset, int64_t* block) {
    const auto ordinal = hn::InterleaveUpper(kInt64Tag, load_key(offset), load_key(offset + 1));
    const auto value =
        IsFloat(dtype) ? hn::Or(hn::Abs(ordinal), hn::ShiftLeft<63>(load_lows(offset))) : hn::Xor(ordinal, flip_mask);
    hn::StoreU(value, kInt64Tag, block);
  });
  const auto index_mask = SplatConstant<int32_t{INT32_MAX}>();
  ForEachBlock<4>(count, indices, [&](size_t offset, int32_t* block) {
    const auto inverted_indices =
        hn::ConcatOdd(kI32, hn::BitCast(kI32, load_lows(offset + 2)), hn::BitCast(kI32, load_lows(offset)));
    hn::StoreU(hn::Xor(inverted_indices, index_mask), kI32, block);
  });
}

}  // namespace

void EncodeKeys(const void* values, DType dtype, size_t count, void* keys) {
  if (dtype != DType::kFloat16) return FlipSignBits(values, GetElementSize(dtype), count, keys);
  const auto magnitude_mask = SplatConstant<int16_t{INT16_MAX}>();
  const auto nan_count = SplatConstant<kNegativeFloat16NanCount>();
  TransformBytes(values, 2 * count, keys, [&](Bytes bits) {
    return ToBytes(hn::Sub(InvertNegativeMagnitudes(FromBytes<int16_t>(bits), magnitude_mask), nan_count));
  });
}

void DecodeKeys(const void* keys, DType dtype, size_t count, void* values) {
  if (dtype != DType::kFloat16) return FlipSignBits(keys, GetElementSize(dtype), count, values);
  const auto magnitude_mask = SplatConstant<int16_t{INT16_MAX}>();
  const auto nan_count = SplatConstant<kNegativeFloat16NanCount>();
  TransformBytes(keys, 2 * count, values, [&](Bytes key) {
    return ToBytes(InvertNegativeMagnitudes(hn::Add(FromBytes<int16_t>(key), nan_count), magnitude_mask));
  });
}

void EncodeIndexedKeys(const void* values, DType dtype, size_t count, size_t first_index, void* keys) {
  if (dtype == DType::kFloat32) {
    assert(first_index + count <= kMaxFloat32IndexCount);
    EncodeNarrowKeys(static_cast<const float*>(values), count, first_index, static_cast<uint64_t*>(keys));
  } else {
    assert(GetElementSize(dtype) == 8);
    EncodeWideKeys(static_cast<const int64_t*>(values), dtype, count, static_cast<int64_t>(first_index),
                   static_cast<int64_t*>(keys));
  }
}

void DecodeIndexedKeys(const void* keys, DType dtype, size_t count, void* values, int32_t* indices) {
  if (dtype == DType::kFloat32) {
    DecodeNarrowKeys(static_cast<const uint32_t*>(keys), count, static_cast<float*>(values),
                     reinterpret_cast<uint32_t*>(indices));
  } else {
    DecodeWideKeys(static_cast<const int64_t*>(keys), dtype, count, static_cast<int64_t*>(values), indices);
  }
}

// WebAssembly has no vector integer division. In float64, (index + 0.5) / size is far enough from an integer that
// multiplying by the reciprocal gives the same floor.
void ConvertToColumnMajor(const Dims& shape, size_t count, int32_t* indices) {
  const hn::Half<Tag<int32_t>> pair_tag;
  const int rank = shape.size();
  const auto plane_size = hn::Set(kF64, static_cast<double>(shape.Product(2, rank)));
  const auto half = SplatConstant<0.5>();
  double sizes[kMaxRank] = {};
  double reciprocals[kMaxRank] = {};
  for (int axis = 2; axis < rank; ++axis) {
    sizes[axis] = static_cast<double>(shape[axis]);
    reciprocals[axis] = 1 / sizes[axis];
  }
  ForEachBlock<2>(count, indices, [&](size_t offset, int32_t* block) {
    auto outer_index = hn::PromoteTo(kF64, hn::LoadU(pair_tag, indices + offset));
    auto position = hn::Zero(kF64);
    HWY_UNROLL(1)
    for (int axis = rank - 1; axis >= 2; --axis) {
      const auto size = hn::Set(kF64, sizes[axis]);
      const auto quotient = hn::Floor(hn::Mul(hn::Add(outer_index, half), hn::Set(kF64, reciprocals[axis])));
      position = hn::Add(hn::Mul(position, size), hn::Sub(outer_index, hn::Mul(quotient, size)));
      outer_index = quotient;
    }
    hn::StoreU(hn::DemoteTo(pair_tag, hn::Add(hn::Mul(outer_index, plane_size), position)), pair_tag, block);
  });
}

}  // namespace tensorlane::pooling
