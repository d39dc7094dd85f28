#pragma once

#include <optional>

#include "core/sink.h"
#include "core/source.h"

namespace tensorlane::audio {

struct PowerToDbOptions {
  std::optional<double> reference;  // absent for the maximum
  double min_power;
  double top_db;
};

// librosa's power_to_db. Maxima are taken over the last two axes. y has x's dtype and shape.
Status PowerToDb(const Source& x, const PowerToDbOptions& options, Sink y);

}  // namespace tensorlane::audio
