// The kernels of the filters that do not antialias. Each writes `length` channel values, a multiple of kBlockSize.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/image/band.h"
#include "ops/image/kernels/weights.h"

namespace tensorlane::image {

// The fractional bits of OpenCV's weights, and of the 16-bit values between its two passes.
constexpr int kLinearWeightBits = 11;
constexpr int kIntermediateBits = 7;

// Copies the pixels at the byte `offsets` of `row`. For RGBA, returns whether all of them are opaque.
bool GatherPixels(const uint8_t* row, size_t pixel_bytes, const uint32_t* offsets, size_t length, uint8_t* output);

// OpenCV's horizontal pass, between each color pixel at `offsets` and its right neighbor, to three planes of `length`.
// For RGBA, returns whether all of those pixels are opaque.
bool InterpolateColorColumns(const uint8_t* row, size_t pixel_bytes, const uint32_t* offsets, const WeightPair* weights,
                             size_t length, int16_t* output);

// The same for gray pixels. `shuffles` is null, or was filled by CreateTapShuffles.
void InterpolateGrayColumns(const uint8_t* row, const uint32_t* offsets, const uint32_t* shuffles,
                            const WeightPair* weights, size_t length, int16_t* output);

// Computes byte indices that select the taps of four gray pixels from one vector. Returns false if they span more.
bool CreateTapShuffles(const uint32_t* offsets, size_t length, uint32_t* shuffles);

// The horizontal pass for an unchanged width.
void WidenRow(const uint8_t* row, size_t length, int16_t* output);

// OpenCV's vertical pass: ((first * weights.first >> 16) + (second * weights.second >> 16) + 2) >> 2.
void InterpolateRows(const int16_t* first, const int16_t* second, WeightPair weights, size_t length, uint8_t* output);

}  // namespace tensorlane::image
