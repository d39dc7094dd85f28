#include "ops/audio/power_to_db.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "core/tiles.h"
#include "ops/audio/kernels/log.h"
#include "ops/audio/validation.h"

namespace tensorlane::audio {
namespace {

template <class T>
LogTransform<T> CreateDbTransform(const PowerToDbOptions& options, T max_power) {
  LogTransform<T> transform{.min_input = static_cast<T>(options.min_power), .scale = 10 * std::numbers::log10e_v<T>};
  // The kernel's own logarithm makes the reference exactly 0 dB.
  const T reference = options.reference ? static_cast<T>(std::abs(*options.reference)) : max_power;
  transform.offset = -ApplyLogTransform(reference, transform);
  if (options.top_db < INFINITY) {
    transform.min_output = ApplyLogTransform(max_power, transform) - static_cast<T>(options.top_db);
    if (std::isnan(transform.min_output)) transform.offset = transform.min_output;
  }
  return transform;
}

template <class T>
void WriteDecibels(const Source& x, size_t matrix_size, const PowerToDbOptions& options, const Sink& y) {
  constexpr size_t kTileLength = kTileBytes / sizeof(T);
  const size_t capacity = std::min(x.count(), kTileLength);
  const Reader<T> reader(x, capacity);
  Writer<T> writer(y, capacity);
  const bool needs_maximum = !options.reference || options.top_db < INFINITY;
  if (needs_maximum && matrix_size <= kTileLength) {
    ForEachTile(x.count(), kTileLength / matrix_size * matrix_size, [&](size_t offset, size_t length) {
      const T* const power = reader.Read(offset, length);
      T* const decibels = writer.Begin(offset);
      for (size_t i = 0; i < length; i += matrix_size) {
        const T max_power = FindMaximum<T>(power + i, matrix_size, 0);
        ApplyLogTransform(power + i, matrix_size, CreateDbTransform(options, max_power), decibels + i);
      }
      writer.Commit(length);
    });
    return;
  }
  ForEachTile(x.count(), needs_maximum ? matrix_size : x.count(), [&](size_t first, size_t count) {
    T max_power = 0;
    ForEachTile(needs_maximum ? count : 0, kTileLength, [&](size_t offset, size_t length) {
      max_power = FindMaximum(reader.Read(first + offset, length), length, max_power);
    });
    const LogTransform<T> transform = CreateDbTransform(options, max_power);
    ForEachTile(count, kTileLength, [&](size_t offset, size_t length) {
      ApplyLogTransform(reader.Read(first + offset, length), length, transform, writer.Begin(first + offset));
      writer.Commit(length);
    });
  });
}

}  // namespace

Status PowerToDb(const Source& x, const PowerToDbOptions& options, Sink y) {
  const double reference = options.reference.value_or(1);
  TL_REQUIRE(std::abs(reference) <= DBL_MAX, "ref must be finite or \"max\", received {}", reference);
  TL_TRY(RequirePositive("amin", options.min_power));
  TL_REQUIRE(options.top_db >= 0, "topDb must be at least 0, received {}", options.top_db);
  TL_TRY(y.Open(x.dtype(), x.shape()));
  if (x.count() == 0) return {};
  const int rank = x.shape().size();
  const size_t matrix_size = x.shape().Product(std::max(rank - 2, 0), rank);
  const bool fits_float32 = x.dtype() != DType::kFloat64 && options.min_power >= FLT_MIN &&
                            std::max(options.min_power, std::abs(reference)) <= FLT_MAX;
  (fits_float32 ? WriteDecibels<float> : WriteDecibels<double>)(x, matrix_size, options, y);
  return {};
}

}  // namespace tensorlane::audio
