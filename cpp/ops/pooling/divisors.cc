#include "ops/pooling/divisors.h"

#include "core/copy.h"
#include "core/scratch.h"
#include "ops/pooling/kernels/average.h"

namespace tensorlane::pooling {
namespace {

// Repeats the first `period_bytes` of `table` until they fill `total_bytes`.
void RepeatPrefix(uint8_t* table, size_t period_bytes, size_t total_bytes) {
  for (size_t filled_bytes = period_bytes; filled_bytes < total_bytes; filled_bytes *= 2) {
    CopyRows(table + filled_bytes, 0, table, 0, std::min(filled_bytes, total_bytes - filled_bytes), 1);
  }
}

}  // namespace

Axes GetDivisorAxes(const Plan& plan, const Axes& windows, bool count_include_pad) {
  Axes axes;
  for (int i = 0; i < windows.rank; ++i) {
    Axis axis = windows[i];
    if (count_include_pad) {
      const int64_t begin_pad = plan.axes[i].GetBeginPadding();
      axis.origin += begin_pad;
      axis.input_size += begin_pad + plan.end_pads[i];
    }
    // The divisors of unpadded windows do not depend on their position, so such tiles compare equal.
    if (!axis.IsPadded()) axis.origin = 0;
    axes.push_back(axis);
  }
  return axes;
}

DivisorTable::DivisorTable(DType dtype, size_t capacity)
    : dtype_(dtype), table_(Allocate<uint8_t>(capacity * GetElementSize(dtype))) {}

// A divisor is the product of one count per axis, so the table is an outer product, built from the last axis outward.
void DivisorTable::Rebuild() {
  const size_t element_size = GetElementSize(dtype_);
  if (dtype_ == DType::kFloat32) {
    *reinterpret_cast<float*>(table_) = 1;
  } else {
    *reinterpret_cast<double*>(table_) = 1;
  }
  size_t block_length = 1;
  for (int i = cached_axes_.rank - 1; i >= 0; block_length *= cached_axes_[i--].output_size) {
    const Axis& axis = cached_axes_[i];
    const Range interior = axis.GetInteriorWindows();
    const size_t block_bytes = block_length * element_size;
    // In reverse order, since every block is computed from the first.
    for (int64_t end = axis.output_size; end > 0;) {
      const int64_t begin = end == interior.end ? std::min(interior.begin, end - 1) : end - 1;
      uint8_t* block = table_ + begin * block_bytes;
      const int64_t count = axis.GetValidKernelRange(begin).size();
      if (begin > 0 || count > 1) MultiplyByScalar(table_, static_cast<double>(count), dtype_, block_length, block);
      RepeatPrefix(block, block_bytes, (end - begin) * block_bytes);
      end = begin;
    }
  }
}

const void* DivisorTable::GetDivisors(const Axes& divisor_axes) {
  bool is_cached = cached_axes_.rank > 0;
  for (int i = 0; is_cached && i < divisor_axes.rank; ++i) {
    is_cached = divisor_axes[i].output_size == cached_axes_[i].output_size &&
                divisor_axes[i].origin == cached_axes_[i].origin &&
                divisor_axes[i].IsPadded() == cached_axes_[i].IsPadded();
  }
  if (!is_cached) {
    cached_axes_ = divisor_axes;
    Rebuild();
  }
  return table_;
}

}  // namespace tensorlane::pooling
