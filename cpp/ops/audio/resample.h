#pragma once

#include <cstdint>

#include "core/range.h"
#include "core/sink.h"
#include "core/source.h"
#include "ops/audio/resample_tables.h"
#include "ops/audio/sample_reader.h"
#include "ops/audio/table_cache.h"

namespace tensorlane::audio {

// torchaudio.functional.resample.
Status Resample(const Source& samples, const ResampleOptions& options, TableCache cache, Sink y);

// A range of the outputs of a stream whose buffered samples start at input index `origin`. An output's bits depend only
// on its index and on the samples within ResamplePlan::GetContextLength.
Status ResampleRange(const Signal& signal, int64_t origin, Range outputs, const ResampleOptions& options,
                     TableCache cache, Sink y);

}  // namespace tensorlane::audio
