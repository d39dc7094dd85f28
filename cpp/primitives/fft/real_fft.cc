#include "primitives/fft/real_fft.h"

#include <algorithm>
#include <cassert>

#include "core/copy.h"
#include "core/scratch.h"
#include "core/zeros.h"

namespace tensorlane::inline fft {
namespace {

// The largest radix with a butterfly of its own.
constexpr size_t kMaxFixedRadix = 5;

bool IsSmooth(size_t size, size_t max_radix) {
  while (size > 1) {
    const size_t radix = GetRadix(size);
    if (radix == 0 || radix > max_radix) return false;
    size /= radix;
  }
  return true;
}

// The index at which TransformInPlace leaves a bin.
uint32_t ReverseDigits(size_t bin, size_t size) {
  size_t index = 0;
  while (size > 1) {
    const size_t radix = GetRadix(size);
    assert(radix > 0);
    size /= radix;
    index += bin % radix * size;
    bin /= radix;
  }
  return index;
}

Twiddle ComputeTwiddle(int64_t numerator, int64_t denominator) {
  const Complex<double> root = ComputeRootOfUnity(numerator, denominator);
  return {static_cast<float>(root.re), static_cast<float>(root.im)};
}

template <class T>
void FillZeros(T* values, size_t count) {
  const float zero = 0;
  FillElements(values, count * sizeof(T) / sizeof(zero), &zero, sizeof(zero));
}

}  // namespace

RealFft::RealFft(size_t length)
    : length_(length), point_count_(is_packed() ? length / 2 : length), transform_size_(point_count_) {
  assert(length > 0);
  if (IsSmooth(transform_size_, kMaxRadix)) return;
  transform_size_ = RoundUp<size_t>(2 * point_count_, 16);
  while (!IsSmooth(transform_size_, kMaxFixedRadix)) transform_size_ += 16;
}

void RealFft::AssignTables(TableLayout* layout) {
  roots_ = layout->AllocateArray<Twiddle>(transform_size_);
  if (is_packed()) unpack_roots_ = layout->AllocateArray<Twiddle>(point_count_ / 2 + 1);
  bin_indices_ = layout->AllocateArray<uint32_t>(point_count_ + 1);
  if (has_single_frame_path()) {
    single_frame_twiddles_ = layout->AllocateArray<Complex4>(3 * CeilDiv(point_count_ / 4, kBatchSize));
  }
  if (!uses_bluestein()) return;
  chirp_ = layout->AllocateArray<Twiddle>(point_count_);
  chirp_spectrum_ = layout->AllocateArray<Twiddle>(transform_size_);
  forward_indices_ = layout->AllocateArray<uint32_t>(transform_size_);
  inverse_indices_ = layout->AllocateArray<uint32_t>(point_count_);
}

void RealFft::BuildTables() const {
  for (size_t i = 0; i < transform_size_; ++i) roots_[i] = ComputeTwiddle(i, transform_size_);
  for (size_t i = 0; is_packed() && i <= point_count_ / 2; ++i) unpack_roots_[i] = ComputeTwiddle(i, length_);
  for (size_t i = 0; i < point_count_; ++i) bin_indices_[i] = uses_bluestein() ? i : ReverseDigits(i, transform_size_);
  bin_indices_[point_count_] = 0;
  if (uses_bluestein()) BuildBluesteinTables();
  if (!has_single_frame_path()) return;
  for (size_t j = 0; j < RoundUp(point_count_ / 4, kBatchSize); ++j) {
    for (size_t i = 0; i < 3; ++i) {
      const Twiddle root = roots_[(i + 1) * j % point_count_];
      Complex4& twiddles = single_frame_twiddles_[j / kBatchSize * 3 + i];
      twiddles.re.lanes[j % kBatchSize] = root.re;
      twiddles.im.lanes[j % kBatchSize] = root.im;
    }
  }
}

void RealFft::BuildBluesteinTables() const {
  const ScratchScope scope;
  auto* const filter = AllocateZeros<Complex4>(transform_size_);
  for (size_t i = 0; i < point_count_; ++i) {
    const size_t mirrored = i == 0 ? 0 : transform_size_ - i;
    chirp_[i] = ComputeTwiddle(uint64_t{i} * i, 2 * uint64_t{point_count_});
    filter[i].re.lanes[0] = filter[mirrored].re.lanes[0] = chirp_[i].re;
    filter[i].im.lanes[0] = filter[mirrored].im.lanes[0] = -chirp_[i].im;
    inverse_indices_[i] = ReverseDigits(mirrored, transform_size_);
  }
  TransformInPlace(filter, transform_size_, roots_, transform_size_);
  const auto size = static_cast<float>(transform_size_);
  for (size_t i = 0; i < transform_size_; ++i) {
    forward_indices_[i] = ReverseDigits(i, transform_size_);
    const Complex4& bin = filter[forward_indices_[i]];
    chirp_spectrum_[i] = {bin.re.lanes[0] / size, bin.im.lanes[0] / size};
  }
}

size_t RealFft::GetMaxFrameCount() const {
  constexpr size_t kMaxBatchCount = 8;
  constexpr size_t kMaxBytes = size_t{1} << 20;
  return kBatchSize * std::clamp<size_t>(kMaxBytes / sizeof(Complex4) / point_count_, 1, kMaxBatchCount);
}

Complex4* RealFft::AllocateWork(size_t frame_count) const {
  return Allocate<Complex4>(GetWorkSize() + CeilDiv(frame_count, kBatchSize) * GetBatchStride());
}

TransformResult RealFft::TransformPoints(Complex4* points, Complex4* scratch) const {
  if (uses_bluestein()) {
    Complex4* const product = scratch + transform_size_;
    GatherAndMultiply(points, bin_indices_, chirp_, point_count_, scratch);
    FillZeros(scratch + point_count_, transform_size_ - point_count_);
    TransformInPlace(scratch, transform_size_, roots_, transform_size_);
    GatherAndMultiply(scratch, forward_indices_, chirp_spectrum_, transform_size_, product);
    TransformInPlace(product, transform_size_, roots_, transform_size_);
    GatherAndMultiply(product, inverse_indices_, chirp_, point_count_, points);
  } else {
    TransformInPlace(points, transform_size_, roots_, transform_size_);
  }
  return {points, bin_indices_, point_count_, unpack_roots_};
}

TransformResult RealFft::TransformBatch(const FrameBatch& frames, FrameWindow window, size_t batch,
                                        Complex4* work) const {
  assert(window.length <= length_);
  if (is_packed()) window.scale /= 2;
  Complex4* const points = work + GetWorkSize() + batch * GetBatchStride();
  auto* const samples = reinterpret_cast<Float4*>(points);
  const size_t first = batch * kBatchSize;
  InterleaveFrames({frames.samples + first * frames.stride, frames.stride, std::min(frames.count - first, kBatchSize)},
                   window, samples);
  if (window.length < length_) FillZeros(samples + window.length, length_ - window.length);
  if (!is_packed()) {
    for (size_t i = length_; i-- > 0;) points[i] = {samples[i], {}};
  }
  return TransformPoints(points, work);
}

TransformResult RealFft::TransformSingleFrame(const float* frame, FrameWindow window, Complex4* work) const {
  assert(has_single_frame_path() && window.length <= length_);
  window.scale /= 2;
  auto* const samples = reinterpret_cast<float*>(work + point_count_ / 2);
  ApplyWindow(frame, window, samples);
  FillZeros(samples + window.length, length_ + 2 * kBatchSize - window.length);
  RunSingleFramePass(samples, point_count_, single_frame_twiddles_, work);
  TransformInPlace(work, point_count_ / 4, roots_, point_count_);
  return {work, bin_indices_, point_count_, unpack_roots_};
}

void RealFft::ComputePower(const FrameBatch& frames, const FrameWindow& window, Complex4* work, Float4* power) const {
  assert(frames.count <= kBatchSize);
  UnpackPower(TransformBatch(frames, window, 0, work), power);
}

void RealFft::ComputeSingleFramePower(const float* frame, const FrameWindow& window, Complex4* work,
                                      float* power) const {
  UnpackSingleFramePower(TransformSingleFrame(frame, window, work), power);
}

void RealFft::ComputeSpectrum(const FrameBatch& frames, const FrameWindow& window, Complex4* work, float* spectrum,
                              size_t bin_stride) const {
  assert(frames.count <= GetMaxFrameCount());
  if (frames.count == 1 && bin_stride == 2 && has_single_frame_path()) {
    return UnpackSingleFrameSpectrum(TransformSingleFrame(frames.samples, window, work), spectrum);
  }
  const size_t full_batch_count = frames.count / kBatchSize;
  if (full_batch_count > 0) {
    const TransformResult first_result = TransformBatch(frames, window, 0, work);
    for (size_t batch = 1; batch < full_batch_count; ++batch) TransformBatch(frames, window, batch, work);
    UnpackSpectrum(first_result, {bin_stride, full_batch_count, GetBatchStride()}, spectrum);
  }
  const size_t remaining_count = frames.count % kBatchSize;
  if (remaining_count == 0) return;
  auto* const staged = reinterpret_cast<float*>(work);
  UnpackSpectrum(TransformBatch(frames, window, full_batch_count, work), {2 * kBatchSize, 1, 0}, staged);
  CopyRows(spectrum + 2 * kBatchSize * full_batch_count, bin_stride * sizeof(float), staged, sizeof(Complex4),
           remaining_count * sizeof(Complex<float>), bin_count());
}

void RealFft::AddInverse(const float* spectrum, size_t bin_stride, size_t frame_count, const float* window,
                         size_t hop_length, Complex4* work, float* sums) const {
  Complex4* points = work + GetWorkSize();
  PackSpectrum(spectrum, {bin_stride, CeilDiv(frame_count, kBatchSize), GetBatchStride()}, unpack_roots_, point_count_,
               points);
  for (size_t first = 0; first < frame_count; first += kBatchSize, points += GetBatchStride()) {
    std::array<float*, kBatchSize> frame_sums;
    for (size_t i = 0; i < kBatchSize; ++i) {
      // The lanes after the last frame go to scratch.
      frame_sums[i] = first + i < frame_count ? sums + (first + i) * hop_length : reinterpret_cast<float*>(work);
    }
    AddWindowedFrames(TransformPoints(points, work), window, frame_sums);
  }
}

}  // namespace tensorlane::inline fft
