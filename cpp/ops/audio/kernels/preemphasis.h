#pragma once

#include <cstddef>

namespace tensorlane::audio {

// destination[i] = (samples[i + 1] - mean) - coefficient * (samples[i] - mean), for `count` outputs.
// May write 3 floats past the end.
void ApplyPreemphasis(const float* samples, size_t count, float mean, float coefficient, float* destination);

// Kaldi's preprocessing of a frame: DC removal, then pre-emphasis by 0.97. May write 3 floats past the end.
void PreprocessKaldiFrame(const float* frame, size_t length, float* destination);

}  // namespace tensorlane::audio
