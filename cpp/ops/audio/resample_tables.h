#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/status.h"
#include "ops/audio/kernels/polyphase.h"
#include "primitives/fft/table_layout.h"

namespace tensorlane::audio {

enum class ResampleFilter : int32_t { kKaiserBest, kKaiserFast, kHann };

struct ResampleOptions {
  int32_t input_rate;
  int32_t output_rate;
  ResampleFilter filter;
};

// The first method whose table fits in 2 MiB is used.
enum class ResampleMethod {
  kCopy,       // equal rates
  kPolyphase,  // one filter per output phase
  kFarrow,     // for many phases: cubic interpolation between them
  kDirect,     // for very long filters: each coefficient is evaluated when it is needed
};

// Output n is at input position n * down_factor / up_factor.
struct ResamplePlan {
  ResampleMethod method;
  ResampleFilter filter;
  uint32_t up_factor;
  uint32_t down_factor;
  double cutoff;       // as a fraction of the input's Nyquist frequency
  size_t radius;       // the filter is 0 from this many input samples on, in both directions
  size_t tap_count;    // per output, zero padding included
  size_t period;       // kPolyphase: the outputs after which the groups repeat
  size_t group_count;  // kPolyphase and kFarrow

  int64_t GetInputIndex(int64_t output_index) const { return output_index * down_factor / up_factor; }
  int64_t GetFirstTap(int64_t output_index) const {
    return GetInputIndex(output_index) + 1 - static_cast<int64_t>(radius);
  }
  // An output reads only the samples that are within this distance of its input index.
  size_t GetContextLength() const { return tap_count - radius; }
};

Expected<ResamplePlan> PlanResample(const ResampleOptions& options);

// Polynomial coefficients, lowest power first.
using Cubic = std::array<double, 4>;

// A windowed sinc as a piecewise cubic, whose error is below float32 rounding. It is far faster to evaluate than the
// sine and the Bessel function.
class SincPrototype {
 public:
  static size_t GetSegmentCount(ResampleFilter filter);

  SincPrototype(const ResamplePlan& plan, Cubic* segments);
  void BuildSegments() const;

  // The weight of a sample that is `distance` input samples from the output.
  double Evaluate(double distance) const;

 private:
  ResampleFilter filter_;
  double cutoff_;
  size_t segment_count_;
  Cubic* segments_;
};

// The tables of a plan's method, for LoadTables.
class ResampleTables {
 public:
  explicit ResampleTables(const ResamplePlan& plan) : plan_(plan) {}

  void AssignTables(TableLayout* layout);
  void BuildTables() const;

  PolyphaseFilter GetPolyphaseFilter() const {
    const auto input_period = static_cast<size_t>(plan_.GetInputIndex(static_cast<int64_t>(plan_.period)));
    return {coefficients_, steps_, plan_.group_count, plan_.tap_count, input_period, plan_.period};
  }
  FarrowFilter GetFarrowFilter() const {
    return {coefficients_, plan_.group_count, plan_.tap_count, plan_.up_factor, plan_.down_factor};
  }
  SincPrototype GetPrototype() const { return {plan_, segments_}; }

 private:
  void BuildPolyphaseGroup(const SincPrototype& prototype, size_t group) const;
  void BuildFarrowGroup(const SincPrototype& prototype, size_t group) const;
  float& GetCoefficient(size_t group, size_t filter, size_t tap) const;

  const ResamplePlan& plan_;
  float* coefficients_ = nullptr;
  GroupStep* steps_ = nullptr;
  Cubic* segments_ = nullptr;
};

}  // namespace tensorlane::audio
