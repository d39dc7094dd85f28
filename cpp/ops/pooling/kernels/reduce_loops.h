// Loop and shuffle helpers that the pooling kernels share.
#pragma once

#include <algorithm>
#include <bit>

#include "ops/pooling/kernels/reduce.h"
#include "ops/pooling/kernels/reduce_ops.h"
#include "simd/pointer_barrier.h"

// The captures of a lambda that is not inlined stay in memory, which can halve the speed of a kernel.
#define TL_INLINE_LAMBDA __attribute__((always_inline))

namespace tensorlane::pooling {

// Vectors per loop iteration.
constexpr size_t kBlockVectors = 4;
constexpr size_t kBlockBytes = kBlockVectors * kVectorBytes;

// The last vector of a row overlaps the previous one, so that it ends with the row.
HWY_INLINE size_t GetLastVectorOffset(size_t row_bytes) { return std::max(row_bytes, kVectorBytes) - kVectorBytes; }

// Forces `vector` to be computed here. LLVM otherwise defers an accumulation to the end of the loop iteration, which
// keeps all its operands live and makes V8 spill them.
template <class V>
HWY_INLINE V ComputeNow(V vector) {
#ifdef __EMSCRIPTEN__
  asm volatile("" : "+r"(vector.raw));
#endif
  return vector;
}

template <class Body>
HWY_INLINE HWY_FLATTEN void RunLoop(const Loop loop, const uint8_t* input, uint8_t* output, Body body) {
  HWY_UNROLL(1)
  for (size_t remaining = loop.count; remaining > 0; --remaining) {
    body(input, output);
    input += loop.input_step;
    output += loop.output_step;
  }
}

// Detects NaN and infinities, by multiplying zeros by each value. On AMD CPUs, multiplication does not compete for the
// execution ports that both addition and maximum use.
template <size_t kAccumulatorCount>
class FiniteCheck {
 public:
  FiniteCheck() {
    Unroll<kAccumulatorCount>([&](size_t i) { products_[i] = OptimizationBarrier(hn::Zero(kF32)); });
  }

  // Consecutive calls should have consecutive `index`es, to hide the latency. Call it before any other use of `value`:
  // otherwise wasm-opt defers the multiplication, and V8 spills its operands.
  HWY_INLINE void Update(size_t index, Bytes value) {
    Vec<float>& product = products_[index % kAccumulatorCount];
    product = ComputeNow(hn::Mul(product, FromBytes<float>(value)));
  }

  HWY_INLINE bool HasFailed() const {
    auto sum = products_[0];
    Unroll<kAccumulatorCount - 1>([&](size_t i) { sum = hn::Add(sum, products_[i + 1]); });
    return !hn::AllFalse(kF32, hn::IsNaN(sum));
  }

 private:
  Vec<float> products_[kAccumulatorCount];
};

// Loads vectors, and checks them if Op::kDetectsNan.
template <class Op>
class Loader {
 public:
  // `index` is as for FiniteCheck::Update.
  HWY_INLINE Bytes Load(size_t index, const uint8_t* source) {
    const Bytes value = LoadBytes(source);
    if constexpr (Op::kDetectsNan) check_.Update(index, value);
    return value;
  }

  HWY_INLINE bool MayHaveLoadedNan() const { return !Op::kDetectsNan || check_.HasFailed(); }

 private:
  FiniteCheck<kBlockVectors> check_;
};

template <class Op>
HWY_INLINE Bytes GetEvenLanes(Bytes low, Bytes high) {
  using Lane = typename Op::Lane;
  return ToBytes(hn::ConcatEven(Tag<Lane>(), FromBytes<Lane>(high), FromBytes<Lane>(low)));
}

template <class Op>
HWY_INLINE Bytes GetOddLanes(Bytes low, Bytes high) {
  using Lane = typename Op::Lane;
  return ToBytes(hn::ConcatOdd(Tag<Lane>(), FromBytes<Lane>(high), FromBytes<Lane>(low)));
}

template <class Op>
HWY_INLINE Bytes ReduceAdjacentLanes(Bytes low, Bytes high) {
  return Op::Apply(GetEvenLanes<Op>(low, high), GetOddLanes<Op>(low, high));
}

// The 32-bit lanes {a[kA0], a[kA1], b[kB0], b[kB1]}: one x86 shufps. Highway's two-vector shuffle takes run-time
// indices, and costs several instructions.
template <int kA0, int kA1, int kB0, int kB1>
HWY_INLINE Bytes ShuffleWords(Bytes a, Bytes b) {
  using Words [[gnu::vector_size(kVectorBytes)]] = float;
  const Words words =
      __builtin_shufflevector(std::bit_cast<Words>(a), std::bit_cast<Words>(b), kA0, kA1, 4 + kB0, 4 + kB1);
  return OptimizationBarrier(std::bit_cast<Bytes>(words));
}

}  // namespace tensorlane::pooling
