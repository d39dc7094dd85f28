// A scalar reference implementation of the resize filters, for the fuzzer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "ops/image/pixel_options.h"

namespace tensorlane::testing {

struct Plane {
  int64_t width;
  int64_t height;
  std::vector<uint8_t> pixels = std::vector<uint8_t>(width * height);

  int64_t GetPixel(int64_t x, int64_t y) const { return pixels[y * width + x]; }
};

struct ReferenceTap {
  int64_t index;
  int64_t weight;
};

inline double EvaluateReferenceKernel(image::Filter filter, double x) {
  const auto sinc = [](double t) { return t == 0 ? 1 : std::sin(t * std::numbers::pi) / (t * std::numbers::pi); };
  if (filter == image::Filter::kPillowBilinear) return std::max(1 - x, 0.0);
  if (filter == image::Filter::kPillowLanczos) return x < 3 ? sinc(x) * sinc(x / 3) : 0;
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

// The weights have 22 fractional bits.
inline std::vector<ReferenceTap> ComputePillowTaps(image::Filter filter, int64_t input_size, double step,
                                                   int64_t output) {
  const double scale = std::max(step, 1.0);
  const double center = (output + 0.5) * step;
  const double support = (std::to_underlying(filter) + 1) * scale;
  const auto evaluate = [&](int64_t i) {
    return EvaluateReferenceKernel(filter, std::abs((i - center + 0.5) * (1 / scale)));
  };
  const auto begin = std::max<int64_t>(std::llround(std::floor(center - support + 0.5)), 0);
  const auto end = std::min<int64_t>(std::llround(std::floor(center + support + 0.5)), input_size);
  double sum = 0;
  for (int64_t i = begin; i < end; ++i) sum += evaluate(i);
  std::vector<ReferenceTap> taps;
  for (int64_t i = begin; i < end; ++i) taps.push_back({i, std::llround(evaluate(i) / sum * 0x1p22)});
  return taps;
}

// Resizes along x with one of Pillow's filters, and transposes the result.
inline Plane ResizeAndTranspose(const Plane& plane, int64_t width, image::Filter filter) {
  Plane result{plane.height, width};
  const double step = static_cast<double>(plane.width) / width;
  double nearest_position = step / 2;
  for (int64_t x = 0; x < width; ++x, nearest_position += step) {
    std::vector<ReferenceTap> taps{{static_cast<int64_t>(nearest_position), 1 << 22}};
    if (filter != image::Filter::kPillowNearest) taps = ComputePillowTaps(filter, plane.width, step, x);
    for (int64_t y = 0; y < plane.height; ++y) {
      int64_t sum = 1 << 21;
      for (const auto& [index, weight] : taps) sum += plane.GetPixel(index, y) * weight;
      result.pixels[x * plane.height + y] = std::clamp<int64_t>(sum >> 22, 0, 255);
    }
  }
  return result;
}

// The weights have 11 fractional bits.
inline std::pair<ReferenceTap, ReferenceTap> ComputeOpenCvTaps(int64_t input_size, int64_t output_size, int64_t output,
                                                               bool clamps_position) {
  auto position = static_cast<float>((output + 0.5) * (1 / (static_cast<double>(output_size) / input_size)) - 0.5);
  if (clamps_position) position = std::clamp(position, 0.0F, static_cast<float>(input_size - 1));
  const int64_t index = std::llround(std::floor(position));
  const float fraction = position - std::floor(position);
  return {{std::clamp<int64_t>(index, 0, input_size - 1), std::llrint((1 - fraction) * 2048)},
          {std::clamp<int64_t>(index + 1, 0, input_size - 1), std::llrint(fraction * 2048)}};
}

inline Plane ResizeLikeOpenCv(const Plane& plane, int64_t width, int64_t height) {
  Plane result{width, height};
  for (int64_t i = 0; i < width * height; ++i) {
    const auto [left, right] = ComputeOpenCvTaps(plane.width, width, i % width, true);
    const auto [top, bottom] = ComputeOpenCvTaps(plane.height, height, i / width, false);
    int64_t sum = 2;
    for (const auto& [y, weight] : {top, bottom}) {
      const int64_t row_sum =
          plane.GetPixel(left.index, y) * left.weight + plane.GetPixel(right.index, y) * right.weight;
      sum += (row_sum >> 4) * weight >> 16;
    }
    result.pixels[i] = sum >> 2;
  }
  return result;
}

inline Plane ReferenceResize(Plane plane, int64_t width, int64_t height, image::Filter filter) {
  if (filter == image::Filter::kOpenCvLinear) return ResizeLikeOpenCv(plane, width, height);
  if (plane.height > 100 * plane.width && height < plane.height) {
    plane = ResizeAndTranspose(ResizeAndTranspose(plane, plane.width, filter), height, filter);
  }
  return ResizeAndTranspose(ResizeAndTranspose(plane, width, filter), height, filter);
}

}  // namespace tensorlane::testing
