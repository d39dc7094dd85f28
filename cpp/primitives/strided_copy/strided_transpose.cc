#include "primitives/strided_copy/strided_transpose.h"

#include <utility>

#include "primitives/strided_copy/run_kernels.h"

namespace tensorlane::inline strided_copy {
namespace {

constexpr size_t kBytes = InterleavePlan::kBytes;
constexpr size_t kMaxChannels = InterleavePlan::kMaxChannels;

// Maps each byte of one iteration from its channel's vector to its index in the interleaved vectors.
InterleavePlan PlanInterleave(const MatrixLayout& matrix, bool is_interleaving, size_t element_bytes) {
  const size_t channel_count = is_interleaving ? matrix.row_count : matrix.column_count;
  const size_t part_bytes = kBytes / channel_count;
  const bool has_three_channels = channel_count == 3;
  InterleavePlan plan{};
  InterleavePlan::Addressing& planar = is_interleaving ? plan.source : plan.destination;
  InterleavePlan::Addressing& interleaved = is_interleaving ? plan.destination : plan.source;
  plan.channel_count = channel_count;
  plan.channel_bytes = (is_interleaving ? matrix.column_count : matrix.row_count) * element_bytes;
  plan.shuffles_first = has_three_channels == is_interleaving;
  planar.byte_stride = 1;
  interleaved.byte_stride = channel_count;
  for (size_t channel = 0; channel < channel_count; ++channel) {
    // In this order, a lane has the same rotation in all three vectors.
    const size_t vector = has_three_channels ? channel * (kBytes / element_bytes) % 3 : channel;
    planar.offsets[vector] = channel * (is_interleaving ? matrix.source_stride : matrix.destination_stride);
    interleaved.offsets[channel] = channel * kBytes;
    for (size_t byte = 0; byte < kBytes; ++byte) {
      const size_t byte_in_element = byte & (element_bytes - 1);
      const size_t index = (byte - byte_in_element) * channel_count + channel * element_bytes + byte_in_element;
      const size_t interleaved_vector = index / kBytes;
      size_t source_lane = has_three_channels ? byte : channel * part_bytes + (byte & (part_bytes - 1));
      size_t destination_lane = index % kBytes;
      plan.lane_rotations[destination_lane] =
          (is_interleaving ? 3 + interleaved_vector - vector : 3 + vector - interleaved_vector) % 3;
      if (!is_interleaving) std::swap(source_lane, destination_lane);
      plan.shuffle_indices[has_three_channels ? vector : interleaved_vector][destination_lane] = source_lane;
    }
  }
  return plan;
}

}  // namespace

bool TryTransposeStrided(uint8_t* destination, const uint8_t* source, const MatrixLayout& matrix,
                         const StridedLayout& batch, size_t element_bytes) {
  const size_t lane_count = kBytes / element_bytes;
  const bool has_few_rows = matrix.row_count < lane_count;
  const bool has_few_columns = matrix.column_count < lane_count;
  if (has_few_rows && (has_few_columns || matrix.destination_stride != matrix.row_count * element_bytes)) return false;
  const bool uses_interleave = has_few_rows ? matrix.row_count <= kMaxChannels
                                            : has_few_columns && matrix.column_count <= kMaxChannels &&
                                                  matrix.source_stride == matrix.column_count * element_bytes;
  if (!uses_interleave && has_few_columns && lane_count <= kMaxChannels) return false;

  StridedIterator iterator(batch);
  const auto get_output = [&] { return destination + iterator.destination_offset * element_bytes; };
  const auto get_input = [&] { return source + iterator.source_offset * static_cast<ptrdiff_t>(element_bytes); };
  if (uses_interleave) {
    const InterleavePlan plan = PlanInterleave(matrix, has_few_rows, element_bytes);
    do {
      RunInterleavePlan(get_output(), get_input(), plan);
    } while (iterator.Advance());
    return true;
  }
  // The last output rows, where a vector store would overrun the matrix, are copied element by element.
  MatrixLayout vectorized = matrix;
  if (has_few_rows) vectorized.column_count -= (lane_count - 1) / matrix.row_count;
  do {
    TransposeMatrix(get_output(), get_input(), vectorized, element_bytes);
    for (size_t column = vectorized.column_count; column < matrix.column_count; ++column) {
      CopyRuns(get_output() + column * matrix.destination_stride, static_cast<ptrdiff_t>(element_bytes),
               get_input() + column * element_bytes, static_cast<ptrdiff_t>(matrix.source_stride), element_bytes,
               matrix.row_count);
    }
  } while (iterator.Advance());
  return true;
}

}  // namespace tensorlane::inline strided_copy
