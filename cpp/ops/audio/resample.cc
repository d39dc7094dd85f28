#include "ops/audio/resample.h"

#include <algorithm>

#include "core/tiles.h"

namespace tensorlane::audio {
namespace {

constexpr size_t kTileLength = kTileBytes / sizeof(float);

// A signal that starts at input index `origin`, and the range of outputs to compute.
struct ResampleTask {
  const Signal& signal;
  int64_t origin;
  Range outputs;
};

void WriteCopy(const ResampleTask& task, const Sink& y) {
  const size_t offset = task.signal.offset + (task.outputs.begin - task.origin);
  if (task.signal.source.dtype() == DType::kFloat32) return y.CopyFrom(0, task.signal.source, offset, y.count());
  const Reader<float> reader(task.signal.source, kTileLength);
  ForEachTile(y.count(), kTileLength,
              [&](size_t first, size_t count) { y.Write(first, count, reader.Read(offset + first, count)); });
}

void WriteFiltered(const ResampleTask& task, const ResamplePlan& plan, const ResampleTables& tables, const Sink& y) {
  const size_t outputs_per_tile = std::min<size_t>(
      y.count(),
      std::clamp<uint64_t>(uint64_t{kTileLength} * plan.up_factor / plan.down_factor, kGroupSize, kTileLength));
  const SampleReader reader(task.signal, plan.GetInputIndex(outputs_per_tile + kGroupSize) + 1 + plan.tap_count);
  auto* const outputs = Allocate<float>(outputs_per_tile + 2 * kGroupSize);
  const bool is_polyphase = plan.method == ResampleMethod::kPolyphase;
  // Groups are aligned to the period, whatever the range, so that each output is always summed in the same order.
  const auto get_group_start = [&](int64_t output) {
    return is_polyphase ? output - output % static_cast<int64_t>(plan.period) % static_cast<int64_t>(kGroupSize)
                        : output;
  };
  ForEachTile(y.count(), outputs_per_tile, [&](size_t offset, size_t count) {
    const int64_t first = task.outputs.begin + static_cast<int64_t>(offset);
    const int64_t start = get_group_start(first);
    const auto skipped_count = static_cast<size_t>(first - start);
    const int64_t first_tap = plan.GetFirstTap(start);
    const int64_t last_group_tap = plan.GetFirstTap(get_group_start(first + static_cast<int64_t>(count) - 1));
    const float* const input = reader.Read(first_tap - task.origin, last_group_tap - first_tap + plan.tap_count);
    if (is_polyphase) {
      ApplyPolyphaseFilter(tables.GetPolyphaseFilter(), start % plan.period / kGroupSize, input, skipped_count + count,
                           outputs);
    } else {
      ApplyFarrowFilter(tables.GetFarrowFilter(), start * plan.down_factor % plan.up_factor, input, count, outputs);
    }
    y.Write(offset, count, outputs + skipped_count);
  });
}

void WriteDirect(const ResampleTask& task, const ResamplePlan& plan, const SincPrototype& prototype, const Sink& y) {
  const SampleReader reader(task.signal, kTileLength);
  const auto size = static_cast<int64_t>(task.signal.size);
  for (size_t i = 0; i < y.count(); ++i) {
    const int64_t output = task.outputs.begin + static_cast<int64_t>(i);
    const double phase = static_cast<double>(output * plan.down_factor % plan.up_factor) / plan.up_factor;
    const int64_t center = plan.GetInputIndex(output) - task.origin;
    const int64_t begin = std::clamp<int64_t>(plan.GetFirstTap(output) - task.origin, 0, size);
    const int64_t end = std::clamp<int64_t>(center + static_cast<int64_t>(plan.radius) + 1, 0, size);
    double sum = 0;
    ForEachTile(end - begin, kTileLength, [&](size_t offset, size_t count) {
      const int64_t first = begin + static_cast<int64_t>(offset);
      const float* const input = reader.Read(first, count);
      auto tap = static_cast<double>(first - center);
      for (size_t j = 0; j < count; ++j, tap += 1) sum += input[j] * prototype.Evaluate(tap - phase);
    });
    const auto sample = static_cast<float>(sum);
    y.Write(i, 1, &sample);
  }
}

Status WriteResampled(const ResampleTask& task, const ResamplePlan& plan, TableCache cache, Sink y) {
  TL_TRY(y.Open(DType::kFloat32, {task.outputs.size()}));
  ResampleTables tables(plan);
  TL_TRY(LoadTables(cache, &tables));
  switch (plan.method) {
    case ResampleMethod::kCopy: WriteCopy(task, y); break;
    case ResampleMethod::kDirect: WriteDirect(task, plan, tables.GetPrototype(), y); break;
    default: WriteFiltered(task, plan, tables, y);
  }
  return {};
}

}  // namespace

Status Resample(const Source& samples, const ResampleOptions& options, TableCache cache, Sink y) {
  TL_ASSIGN_OR_RETURN(plan, PlanResample(options));
  const auto output_count = CeilDiv<int64_t>(static_cast<int64_t>(samples.count()) * plan.up_factor, plan.down_factor);
  return WriteResampled({Signal(samples), 0, {0, output_count}}, plan, cache, y);
}

Status ResampleRange(const Signal& signal, int64_t origin, Range outputs, const ResampleOptions& options,
                     TableCache cache, Sink y) {
  assert(outputs.begin >= 0 && outputs.size() >= 0);
  TL_ASSIGN_OR_RETURN(plan, PlanResample(options));
  return WriteResampled({signal, origin, outputs}, plan, cache, y);
}

}  // namespace tensorlane::audio
