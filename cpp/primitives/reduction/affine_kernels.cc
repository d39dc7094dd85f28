#include "primitives/reduction/affine_kernels.h"

#include <algorithm>

#include "simd/pointer_barrier.h"

namespace tensorlane::inline reduction {
namespace {

// Writes `count` elements. create_map(i) returns a function of `offset` that computes the vector at i + `offset`.
template <class T, class CreateMap>
HWY_INLINE void StoreMapped(size_t count, T* y, CreateMap create_map) {
  const Tag<T> d;
  // The last vector overlaps the previous one, so it is computed before an in-place pass overwrites its input.
  const size_t last = count - std::min(count, kLanes<T>);
  const auto last_vector = create_map(last)(0);
  if (HWY_UNLIKELY(count < kLanes<T>)) return hn::StoreN(last_vector, d, y, count);
  size_t i = 0;
  const auto store_vectors = [&]<size_t kCount>() __attribute__((always_inline)) {
    const auto map = create_map(i);
    T* destination = HidePointer(y + i);
    Unroll<kCount>([&](size_t v) { hn::StoreU(map(v * kLanes<T>), d, destination + v * kLanes<T>); });
    i += kCount * kLanes<T>;
  };
  const size_t vector_count = (count - 1) / kLanes<T>;
  HWY_UNROLL(1)
  while (i != vector_count / 8 * 8 * kLanes<T>) store_vectors.template operator()<8>();
  if ((vector_count & 4) != 0) store_vectors.template operator()<4>();
  if ((vector_count & 2) != 0) store_vectors.template operator()<2>();
  if ((vector_count & 1) != 0) store_vectors.template operator()<1>();
  hn::StoreU(last_vector, d, y + last);
}

template <bool kCentered, class T>
HWY_INLINE Vec<T> ApplyAffine(Vec<T> x, Vec<T> center, Vec<T> residual, Vec<T> scale) {
  if constexpr (kCentered) x = hn::Sub(hn::Sub(x, center), residual);
  return sizeof(T) == 4 ? hn::Mul(x, scale) : hn::Div(x, scale);
}

template <bool kCentered, class T>
void ApplyToMatrix(const LineMatrix<T> matrix, const LineAffine<T> affine, T* y, size_t y_stride) {
  const Tag<T> d;
  const T* x = matrix.data;
  // Without kCentered, the loads from these two are dead code.
  const T* centers = kCentered ? affine.centers : affine.scales;
  const T* residuals = kCentered ? affine.residuals : affine.scales;
  if (matrix.layout == VectorizationAxis::kRows) {
    for (size_t line = 0; line < matrix.line_count; ++line, x += matrix.length, y += matrix.length) {
      const auto center = hn::Set(d, centers[line]);
      const auto residual = hn::Set(d, residuals[line]);
      const auto scale = hn::Set(d, affine.scales[line]);
      StoreMapped(matrix.length, y, [&](size_t i) {
        return [&, source = HidePointer(x + i)](size_t offset) {
          return ApplyAffine<kCentered, T>(hn::LoadU(d, source + offset), center, residual, scale);
        };
      });
    }
    return;
  }
  for (size_t row = 0; row < matrix.length; ++row, x += matrix.stride, y += y_stride) {
    StoreMapped(matrix.line_count, y, [&](size_t i) {
      const std::array sources{HidePointer(x + i), HidePointer(centers + i), HidePointer(residuals + i),
                               HidePointer<const T>(affine.scales + i)};
      return [d, sources](size_t offset) {
        const auto load = [&](size_t source) { return hn::LoadU(d, sources[source] + offset); };
        return ApplyAffine<kCentered, T>(load(0), load(1), load(2), load(3));
      };
    });
  }
}

}  // namespace

template <class T>
void ApplyLineAffine(const LineMatrix<T>& x, const LineAffine<T>& affine, T* y, size_t y_stride) {
  (affine.centers ? ApplyToMatrix<true, T> : ApplyToMatrix<false, T>)(x, affine, y, y_stride);
}

template void ApplyLineAffine(const LineMatrix<float>&, const LineAffine<float>&, float*, size_t);
template void ApplyLineAffine(const LineMatrix<double>&, const LineAffine<double>&, double*, size_t);

}  // namespace tensorlane::inline reduction
