#include "ops/pooling/axis_pass.h"

#include <bit>
#include <cassert>
#include <numeric>

namespace tensorlane::pooling {
namespace {

// Up to this kernel size, loading every element of each window is the fastest method.
constexpr int64_t kMaxDirectKernelSize = 7;

// Returns the end of the `count` offsets that it writes.
ptrdiff_t* AppendOffsets(ptrdiff_t* offsets, size_t count, ptrdiff_t start, size_t step) {
  for (size_t i = 0; i < count; ++i) *offsets++ = start + static_cast<ptrdiff_t>(i * step);
  return offsets;
}

// Describes an unpadded pass with the longest possible inner loop. The caller sets the kernel offsets.
WindowParams CreateWindowParams(const AxisPass& pass) {
  const Axis& axis = pass.axis;
  assert(!axis.IsPadded());
  Loop planes = pass.planes;
  Loop windows = {static_cast<size_t>(axis.output_size), static_cast<size_t>(axis.stride) * pass.slice_bytes,
                  pass.output_slice_step};
  if (windows.count == 1) {
    windows = planes;
    planes = kSingleIteration;
  } else if (uint64_t{windows.count} * windows.input_step == planes.input_step &&
             windows.count * windows.output_step == planes.output_step) {
    windows.count *= planes.count;
    planes = kSingleIteration;
  }
  return {pass.input + axis.origin * pass.slice_bytes, pass.output, nullptr, 0, planes, windows, pass.slice_bytes};
}

void ReduceWindows(ReductionRunner& runner, WindowParams params) {
  const bool is_output_contiguous = params.windows.output_step == params.slice_bytes;
  if (is_output_contiguous && params.windows.input_step == params.slice_bytes) {
    params.slice_bytes *= params.windows.count;
    params.windows = params.planes;
    params.planes = kSingleIteration;
  } else if (is_output_contiguous && params.slice_bytes <= kVectorBytes) {
    return runner.ReduceAcrossWindows(params);
  }
  runner.ReduceAlongSlices(params);
}

// Decomposes a long window into a few shorter ones, which are reduced at every position, and a few single elements.
// The decomposition is recursive, so the time is logarithmic in the kernel size.
class KernelDecomposition {
 public:
  KernelDecomposition(ReductionRunner& runner, const uint8_t* input, size_t input_bytes, size_t kernel_step)
      : runner_(runner), input_(input), input_bytes_(input_bytes), kernel_step_(kernel_step) {}

  // Sets the kernel offsets of `params` to a short list that is equivalent to a window of `kernel_size`.
  void SetKernelOffsets(size_t kernel_size, WindowParams& params, int depth = 0) {
    ptrdiff_t* end = offsets_;
    size_t covered_size = 0;
    if (kernel_size > kMaxDirectKernelSize) {
      size_t part_count = 2;
      while (part_count < kMaxPartCount && (part_count + 1) * (part_count + 1) <= kernel_size) ++part_count;
      const size_t part_size = kernel_size / part_count;
      uint8_t*& buffer = buffers_[depth % 2];
      if (!buffer) buffer = AllocateWithOverrun(input_bytes_);
      const size_t output_bytes = input_bytes_ - (part_size - 1) * kernel_step_;
      WindowParams part = {input_, buffer, nullptr, 0, kSingleIteration, kSingleIteration, output_bytes};
      SetKernelOffsets(part_size, part, depth + 1);
      runner_.ReduceAlongSlices(part);
      end = AppendOffsets(end, part_count, buffer - input_, part_size * kernel_step_);
      covered_size = part_count * part_size;
    }
    end = AppendOffsets(end, kernel_size - covered_size, static_cast<ptrdiff_t>(covered_size * kernel_step_),
                        kernel_step_);
    params.kernel_offsets = offsets_;
    params.kernel_size = end - offsets_;
  }

 private:
  static constexpr size_t kMaxPartCount = 5;

  ReductionRunner& runner_;
  const uint8_t* input_;
  size_t input_bytes_;
  size_t kernel_step_;
  uint8_t* buffers_[2] = {};
  ptrdiff_t offsets_[2 * kMaxPartCount];
};

// Processes a few planes at a time, so that the intermediate buffers stay in the L1 cache.
void ReduceByDecomposition(ReductionRunner& runner, const AxisPass& pass) {
  constexpr size_t kGroupBytes = kTileBytes / 8;
  const Loop planes = pass.planes;
  const size_t group_size = std::max<size_t>(kGroupBytes / planes.input_step, 1);
  AxisPass group = pass;
  for (size_t plane = 0; plane < planes.count; plane += group_size) {
    const ScratchScope scope;
    group.planes.count = std::min(group_size, planes.count - plane);
    group.input = pass.input + plane * planes.input_step;
    group.output = pass.output + plane * planes.output_step;
    WindowParams params = CreateWindowParams(group);
    const size_t input_bytes = (group.planes.count - 1) * planes.input_step + pass.axis.GetSpan() * pass.slice_bytes;
    KernelDecomposition decomposition(runner, params.input, input_bytes, pass.axis.dilation * pass.slice_bytes);
    decomposition.SetKernelOffsets(pass.axis.kernel_size, params);
    ReduceWindows(runner, params);
  }
}

void ReduceInterior(ReductionRunner& runner, const AxisPass& pass);

// If kernel_size and stride are both even, reducing adjacent pairs first halves them.
void ReducePairsFirst(ReductionRunner& runner, const AxisPass& pass) {
  const int64_t pair_count = pass.axis.GetSpan() / 2;
  const size_t plane_bytes = pair_count * pass.slice_bytes;
  AxisPass first = pass;
  first.axis.output_size = pair_count;
  first.axis.kernel_size = 2;
  first.axis.stride = 2;
  first.planes.output_step = plane_bytes;
  first.output = AllocateWithOverrun(pass.planes.count * plane_bytes);
  ReduceInterior(runner, first);
  AxisPass second = pass;
  second.axis.input_size = pair_count;
  second.axis.kernel_size /= 2;
  second.axis.stride /= 2;
  second.axis.origin = 0;
  second.planes.input_step = plane_bytes;
  second.input = first.output;
  ReduceInterior(runner, second);
}

// For an unpadded pass. Each cost estimates the vector loads per window.
void ReduceInterior(ReductionRunner& runner, const AxisPass& pass) {
  const Axis& axis = pass.axis;
  const size_t kernel_size = axis.kernel_size;
  const size_t kernel_step = axis.dilation * pass.slice_bytes;
  WindowParams params = CreateWindowParams(pass);
  params.kernel_size = kernel_size;
  if (kernel_size > 3 && pass.slice_bytes < kVectorBytes) {
    const size_t windows_per_vector =
        std::min(CountWindowsPerVector(pass.slice_bytes, params.windows.input_step), params.windows.count);
    const float direct_cost = static_cast<float>(kernel_size) / static_cast<float>(windows_per_vector);
    const float scan_cost =
        static_cast<float>(axis.GetSpan() * pass.slice_bytes) / static_cast<float>(axis.output_size * kVectorBytes);
    const float decomposed_cost = kernel_size > kMaxDirectKernelSize
                                      ? scan_cost * static_cast<float>(2 * std::bit_width(kernel_size) - 1)
                                      : direct_cost;
    if (kernel_step == runner.kernels().element_size) {
      const float along_kernel_cost = static_cast<float>(kernel_size * kernel_step) / kVectorBytes + 3;
      const bool can_halve =
          kernel_size % 2 == 0 && axis.stride % 2 == 0 && pass.slice_bytes * kernel_size < 2 * kVectorBytes;
      if (can_halve && 3 * scan_cost < std::min(direct_cost, along_kernel_cost)) return ReducePairsFirst(runner, pass);
      if (runner.kernels().along_kernel && along_kernel_cost < std::min(direct_cost, decomposed_cost)) {
        return runner.ReduceAlongKernel(params);
      }
    }
    if (decomposed_cost < direct_cost) {
      return ReduceByDecomposition(runner, pass);
    }
  }
  auto* offsets = Allocate<ptrdiff_t>(kernel_size);
  AppendOffsets(offsets, kernel_size, 0, kernel_step);
  params.kernel_offsets = offsets;
  ReduceWindows(runner, params);
}

// Reduces `window_range`, which is one window or several unpadded ones, without its padding.
void ReduceWindowRange(ReductionRunner& runner, const AxisPass& pass, Range window_range) {
  const ScratchScope scope;
  AxisPass clipped = pass;
  clipped.output += window_range.begin * pass.output_slice_step;
  clipped.axis.SliceOutput(window_range);
  clipped.axis.SliceKernel(clipped.axis.GetUsedKernelRange());
  if (clipped.axis.kernel_size > 0) return ReduceInterior(runner, clipped);
  FillIdentity(runner.kernels().identity, clipped.output, pass.slice_bytes, pass.planes.count, pass.planes.output_step);
}

void ReduceClipped(ReductionRunner& runner, const AxisPass& pass) {
  const Range interior = pass.axis.GetInteriorWindows();
  for (int64_t window = 0; window < pass.axis.output_size;) {
    const int64_t end = window == interior.begin ? std::max(interior.end, window + 1) : window + 1;
    ReduceWindowRange(runner, pass, {window, end});
    window = end;
  }
}

// Windows whose starts are congruent modulo the dilation share input slices, so each such phase runs separately.
void ReduceWithVanHerk(ReductionRunner& runner, const AxisPass& pass) {
  const Axis& axis = pass.axis;
  const int64_t common_divisor = std::gcd(axis.stride, axis.dilation);
  const int64_t phase_count = axis.dilation / common_divisor;
  for (int64_t phase = 0; phase < std::min(phase_count, axis.output_size); ++phase) {
    const int64_t offset = (axis.GetWindowStart(phase) % axis.dilation + axis.dilation) % axis.dilation;
    runner.ReduceWithVanHerk({.input = pass.input + offset * pass.slice_bytes,
                              .output = pass.output + phase * pass.output_slice_step,
                              .planes = pass.planes,
                              .slices = {static_cast<size_t>(CeilDiv(axis.output_size - phase, phase_count)),
                                         static_cast<size_t>(axis.dilation) * pass.slice_bytes,
                                         static_cast<size_t>(phase_count) * pass.output_slice_step},
                              .slice_bytes = pass.slice_bytes,
                              .input_size = CeilDiv(axis.input_size - offset, axis.dilation),
                              .origin = (axis.GetWindowStart(phase) - offset) / axis.dilation,
                              .stride = axis.stride / common_divisor,
                              .kernel_size = axis.kernel_size});
  }
}

bool IsVanHerkCheaper(const AxisPass& pass) {
  const Axis& axis = pass.axis;
  if (axis.kernel_size <= kMaxDirectKernelSize || axis.GetMaxValidKernelSize() <= kMaxDirectKernelSize) return false;
  // Short slices use KernelDecomposition unless they are padded. They overrun, so they cannot be written in phases.
  if (pass.slice_bytes < kVectorBytes && (!axis.IsPadded() || axis.dilation > 1)) return false;
  const auto vector_count = static_cast<int64_t>(CeilDiv(pass.slice_bytes, kVectorBytes));
  return (4 * axis.input_size + 3 * axis.output_size) * RoundUp<int64_t>(vector_count, 4) <
         axis.output_size * axis.GetMaxValidKernelSize() * vector_count;
}

}  // namespace

void Run2x2Pass(ReductionRunner& runner, const AxisPass& pass, size_t row_step) {
  assert(pass.axis.kernel_size == 2);
  const auto column_offset = static_cast<ptrdiff_t>(pass.axis.dilation * pass.slice_bytes);
  const auto row_offset = static_cast<ptrdiff_t>(row_step);
  const ptrdiff_t offsets[] = {0, column_offset, row_offset, row_offset + column_offset};
  WindowParams params = CreateWindowParams(pass);
  params.kernel_offsets = offsets;
  params.kernel_size = 4;
  ReduceWindows(runner, params);
}

void RunPass(ReductionRunner& runner, const AxisPass& pass) {
  if (IsVanHerkCheaper(pass)) return ReduceWithVanHerk(runner, pass);
  if (pass.slice_bytes >= kVectorBytes || !pass.axis.IsPadded()) return ReduceClipped(runner, pass);
  // Short slices overrun, so they must be written in memory order.
  AxisPass plane = pass;
  plane.planes.count = 1;
  for (size_t i = 0; i < pass.planes.count; ++i) {
    plane.input = pass.input + i * pass.planes.input_step;
    plane.output = pass.output + i * pass.planes.output_step;
    ReduceClipped(runner, plane);
  }
}

}  // namespace tensorlane::pooling
