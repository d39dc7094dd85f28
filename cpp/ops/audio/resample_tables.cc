#include "ops/audio/resample_tables.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/scratch.h"
#include "ops/audio/validation.h"
#include "primitives/fft/roots_of_unity.h"

namespace tensorlane::audio {
namespace {

constexpr int32_t kMaxSampleRate = 768000;
constexpr uint64_t kMaxCoefficientCount = 8 * kTileBytes;
// Cubic segments, and Farrow intervals, per zero crossing of the sinc.
constexpr size_t kSegmentsPerLobe = 32;
static_assert(kSegmentsPerLobe <= kMaxFarrowGroupCount);
// With fewer phases, a period is repeated until it fills whole groups. With more, its last group is partial.
constexpr uint32_t kMinUnalignedPeriod = 32;

// torchaudio's lowpass_filter_width, rolloff and beta.
struct FilterParams {
  size_t lobe_count;
  double rolloff;
  double kaiser_beta;
};

const FilterParams& GetFilterParams(ResampleFilter filter) {
  static constexpr FilterParams kParams[] = {
      {64, 0.9475937167399596, 14.769656459379492}, {16, 0.85, 8.555504641634386}, {6, 0.99, 0}};
  return kParams[std::to_underlying(filter)];
}

// The modified Bessel function I0(x), from x squared.
double ComputeBesselI0(double x_squared) {
  constexpr int kTermCount = 32;
  double sum = 1;
  for (int k = kTermCount; k > 0; --k) sum = 1 + sum * (x_squared / (4 * k * k));
  return sum;
}

// The cubic through the values at 0, 1/3, 2/3 and 1.
Cubic FitCubic(const std::array<double, 4>& y) {
  return {y[0], (-11 * y[0] + 18 * y[1] - 9 * y[2] + 2 * y[3]) / 2, (18 * y[0] - 45 * y[1] + 36 * y[2] - 9 * y[3]) / 2,
          (-9 * y[0] + 27 * y[1] - 27 * y[2] + 9 * y[3]) / 2};
}

}  // namespace

Expected<ResamplePlan> PlanResample(const ResampleOptions& options) {
  TL_TRY(RequireInRange("inputRate", options.input_rate, 1, kMaxSampleRate));
  TL_TRY(RequireInRange("outputRate", options.output_rate, 1, kMaxSampleRate));
  const int32_t divisor = std::gcd(options.input_rate, options.output_rate);
  ResamplePlan plan{};
  plan.filter = options.filter;
  const uint32_t up = plan.up_factor = options.output_rate / divisor;
  const uint32_t down = plan.down_factor = options.input_rate / divisor;
  if (up == down) return plan;

  const FilterParams& params = GetFilterParams(options.filter);
  plan.cutoff = params.rolloff * std::min(up, down) / down;
  plan.radius = static_cast<size_t>(std::ceil(static_cast<double>(params.lobe_count) / plan.cutoff));
  const auto fits_table = [&] {
    return uint64_t{plan.group_count} * kGroupSize * plan.tap_count <= kMaxCoefficientCount;
  };

  plan.method = ResampleMethod::kPolyphase;
  plan.period = up < kMinUnalignedPeriod ? std::lcm<size_t>(up, kGroupSize) : up;
  plan.group_count = CeilDiv(plan.period, kGroupSize);
  plan.tap_count = RoundUp(2 * plan.radius + CeilDiv<size_t>((kGroupSize - 1) * down, up), kTapAlignment);
  if (fits_table()) return plan;

  plan.group_count = static_cast<size_t>(std::ceil(kSegmentsPerLobe * plan.cutoff));
  plan.tap_count = RoundUp(2 * plan.radius, kTapAlignment);
  plan.method = fits_table() ? ResampleMethod::kFarrow : ResampleMethod::kDirect;
  return plan;
}

size_t SincPrototype::GetSegmentCount(ResampleFilter filter) {
  return GetFilterParams(filter).lobe_count * kSegmentsPerLobe;
}

SincPrototype::SincPrototype(const ResamplePlan& plan, Cubic* segments)
    : filter_(plan.filter), cutoff_(plan.cutoff), segment_count_(GetSegmentCount(plan.filter)), segments_(segments) {}

void SincPrototype::BuildSegments() const {
  constexpr size_t kNodesPerLobe = 3 * kSegmentsPerLobe;
  const size_t node_count = 3 * segment_count_;
  const double beta_squared = GetFilterParams(filter_).kaiser_beta * GetFilterParams(filter_).kaiser_beta;
  const double kaiser_peak = ComputeBesselI0(beta_squared);
  std::array<double, 4> values{0, 0, 0, 1};
  for (size_t segment = 0; segment < segment_count_; ++segment) {
    values[0] = values[3];
    for (size_t i = 1; i < values.size(); ++i) {
      const size_t node = 3 * segment + i;
      const double fraction = static_cast<double>(node) / static_cast<double>(node_count);
      const double window = filter_ == ResampleFilter::kHann
                                ? 0.5 + 0.5 * ComputeRootOfUnity(node, 2 * node_count).re
                                : ComputeBesselI0(beta_squared * (1 - fraction * fraction)) / kaiser_peak;
      const double angle = std::numbers::pi * static_cast<double>(node) / kNodesPerLobe;
      values[i] = -ComputeRootOfUnity(node, 2 * kNodesPerLobe).im / angle * window;
    }
    segments_[segment] = FitCubic(values);
  }
}

double SincPrototype::Evaluate(double distance) const {
  const double position = std::abs(distance) * cutoff_ * kSegmentsPerLobe;
  if (position >= static_cast<double>(segment_count_)) return 0;
  const auto segment = static_cast<int32_t>(position);
  const double x = position - segment;
  const Cubic& cubic = segments_[segment];
  return cutoff_ * (cubic[0] + x * (cubic[1] + x * (cubic[2] + x * cubic[3])));
}

void ResampleTables::AssignTables(TableLayout* layout) {
  if (plan_.method == ResampleMethod::kDirect) {
    segments_ = layout->AllocateArray<Cubic>(SincPrototype::GetSegmentCount(plan_.filter));
    return;
  }
  coefficients_ = layout->AllocateArray<float>(plan_.group_count * kGroupSize * plan_.tap_count);
  steps_ = layout->AllocateArray<GroupStep>(plan_.group_count);
}

void ResampleTables::BuildTables() const {
  if (plan_.method == ResampleMethod::kCopy) return;
  if (plan_.method == ResampleMethod::kDirect) return GetPrototype().BuildSegments();
  const ScratchScope scope;
  const SincPrototype prototype(plan_, Allocate<Cubic>(SincPrototype::GetSegmentCount(plan_.filter)));
  prototype.BuildSegments();
  for (size_t group = 0; group < plan_.group_count; ++group) {
    if (plan_.method == ResampleMethod::kPolyphase) {
      BuildPolyphaseGroup(prototype, group);
    } else {
      BuildFarrowGroup(prototype, group);
    }
  }
}

void ResampleTables::BuildPolyphaseGroup(const SincPrototype& prototype, size_t group) const {
  const size_t first_output = group * kGroupSize;
  const size_t next_output = std::min(first_output + kGroupSize, plan_.period);
  const int64_t first_tap = plan_.GetFirstTap(first_output);
  steps_[group] = {static_cast<uint32_t>(plan_.GetFirstTap(next_output) - first_tap),
                   static_cast<uint32_t>(next_output - first_output)};
  for (size_t filter = 0; filter < kGroupSize; ++filter) {
    const double position = static_cast<double>(first_output + filter) * plan_.down_factor / plan_.up_factor;
    const double first_distance = static_cast<double>(first_tap) - position;
    for (size_t tap = 0; tap < plan_.tap_count; ++tap) {
      GetCoefficient(group, filter, tap) =
          static_cast<float>(prototype.Evaluate(first_distance + static_cast<double>(tap)));
    }
  }
}

void ResampleTables::BuildFarrowGroup(const SincPrototype& prototype, size_t group) const {
  for (size_t tap = 0; tap < plan_.tap_count; ++tap) {
    const double tap_position = static_cast<double>(plan_.GetFirstTap(0)) + static_cast<double>(tap);
    std::array<double, 4> values;
    for (size_t i = 0; i < values.size(); ++i) {
      const double phase = static_cast<double>(3 * group + i) / static_cast<double>(3 * plan_.group_count);
      values[i] = prototype.Evaluate(tap_position - phase);
    }
    const Cubic cubic = FitCubic(values);
    for (size_t i = 0; i < cubic.size(); ++i) GetCoefficient(group, i, tap) = static_cast<float>(cubic[i]);
  }
}

float& ResampleTables::GetCoefficient(size_t group, size_t filter, size_t tap) const {
  return coefficients_[(group * plan_.tap_count + tap / 4 * 4) * kGroupSize + 4 * filter + tap % 4];
}

}  // namespace tensorlane::audio
