#include "ops/image/convolution_passes.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <span>

#include "core/copy.h"
#include "core/tiles.h"
#include "ops/image/kernels/convolve_rows.h"

namespace tensorlane::image {
namespace {

// Limits the rows of one vertical window that are buffered at once.
constexpr size_t kMaxWindowBytes = 64 * kTileBytes;

// Limits the weights of one period.
constexpr size_t kMaxCachedTaps = 16384;

// The size of a transposed chunk, unless its windows are long.
constexpr size_t kChunkBytes = 3 * kTileBytes;

PixelFormat GetConvolvedFormat(PixelFormat format, bool prefers_planes) {
  const size_t channel_count = format.GetChannelCount();
  return prefers_planes ? PixelFormat{1, channel_count} : PixelFormat{channel_count};
}

}  // namespace

ConvolutionPass::ConvolutionPass(Stage& input, PixelFormat format, size_t max_width, const PillowFilter& filter,
                                 size_t max_line_count, size_t line_bytes)
    : Stage(format, max_width),
      input_(input),
      filter_(filter),
      max_tap_count_(std::min({filter.max_tap_count(), max_line_count, kMaxBandWidth})),
      weight_cache_(filter_, max_tap_count_, filter.period() <= kMaxCachedTaps / max_tap_count_ ? filter.period() : 1),
      chunk_coefficients_(Allocate<double>(max_tap_count_ + 1)),
      chunk_weights_(Allocate<WindowWeights>(weight_cache_.GetMaxSlotCount())),
      sums_(Allocate<int32_t>(line_bytes)) {}

void ConvolutionPass::ConvolveLongWindow(size_t output_index, IndexRange cross_range, size_t line_bytes,
                                         uint8_t* output) {
  const IndexRange window = filter_.GetWindow(output_index);
  const FilterKernel kernel = filter_.GetKernel(output_index);
  double sum = 0;
  ForEachTile(window.size(), max_tap_count_, [&](size_t offset, size_t count) {
    sum =
        EvaluateKernel(kernel, {window.begin + offset, window.begin + offset + count}, false, sum, chunk_coefficients_);
  });
  std::memset(sums_, 0, line_bytes * sizeof(int32_t));
  ForEachTile(window.size(), max_tap_count_, [&](size_t offset, size_t count) {
    const IndexRange chunk{window.begin + offset, window.begin + offset + count};
    EvaluateKernel(kernel, chunk, false, 0, chunk_coefficients_);
    QuantizeWeights(chunk_coefficients_, count, sum, chunk_weights_);
    AccumulateLines(chunk, cross_range, chunk_weights_, sums_);
  });
  RoundSums(sums_, line_bytes, output);
}

HorizontalPass::HorizontalPass(Stage& input, const PillowFilter& filter, size_t max_width, bool prefers_planes)
    : ConvolutionPass(input, GetConvolvedFormat(input.format(), prefers_planes), max_width, filter, kMaxBandWidth,
                      input.format().GetChannelCount() * kBandHeight),
      // Consecutive chunks overlap by up to a window.
      max_chunk_width_(std::max(kChunkBytes / (format_.GetChannelCount() * kBandHeight * sizeof(int16_t)),
                                std::min(6 * max_tap_count_, kMaxBandWidth))),
      weights_(Allocate<WindowWeights>(max_width * weight_cache_.GetMaxSlotCount())),
      windows_(Allocate<ColumnWindow>(max_width)),
      chunks_(Allocate<Chunk>(max_width)),
      column_pairs_(Allocate<ColumnPair>(kGroupCount * kGroupStride)),
      transposed_output_(Allocate<uint8_t>(kBandHeight * format_.GetStride(max_width))) {
  input.DeferBlending();
}

void HorizontalPass::ReadBand(IndexRange columns, IndexRange rows) {
  band_columns_ = columns;
  band_ = input_.Read(columns, rows);
  std::fill(band_.data() + rows.size(), band_.data() + kBandHeight, band_[0]);
}

void HorizontalPass::TransposeChunk(IndexRange chunk_columns, IndexRange rows) {
  const IndexRange columns{chunk_columns.begin - band_columns_.begin, chunk_columns.end - band_columns_.begin};
  while (!TransposeToPairs(band_, columns, input_.format().pixel_bytes, column_pairs_) && input_.ResumeBlending()) {
    ReadBand(band_columns_, rows);
  }
}

void HorizontalPass::AccumulateLines(IndexRange lines, IndexRange cross_range, const WindowWeights* weights,
                                     int32_t* sums) {
  ReadBand(lines, cross_range);
  TransposeChunk(lines, cross_range);
  AccumulateColumns(column_pairs_, format_.GetChannelCount(), weights, sums);
}

void HorizontalPass::PlanChunks(IndexRange columns) {
  cached_columns_ = columns;
  chunk_count_ = 0;
  weight_cache_.Clear();
  WindowWeights* storage = weights_;
  Chunk* chunk = nullptr;
  for (size_t column = columns.begin; column < columns.end; ++column) {
    const IndexRange window = filter_.GetWindow(column);
    // With an even step, a chunk that starts at the first unclipped window aligns all of its windows to pairs.
    if (!chunk || window.end - chunk->input_columns.begin > max_chunk_width_ ||
        (filter_.HasEvenStep() && (window.begin - chunk->input_columns.begin) % 2 != 0)) {
      chunk = &chunks_[chunk_count_++];
      *chunk = {window, 0};
    }
    chunk->input_columns.end = window.end;
    ++chunk->window_count;
    const size_t offset = window.begin - chunk->input_columns.begin;
    const WindowWeights* weights = weight_cache_.GetWeights(column, window, offset % 2 != 0, storage);
    if (weights == storage) storage += WindowWeights::GetSlotCount(weights->pair_count);
    windows_[column - columns.begin] = {column_pairs_ + offset / 2 * format_.GetChannelCount(), weights};
  }
}

void HorizontalPass::ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) {
  const size_t channel_count = format_.GetChannelCount();
  if (filter_.max_tap_count() > max_tap_count_) {
    assert(columns.size() == 1);
    ConvolveLongWindow(columns.begin, rows, channel_count * kBandHeight, transposed_output_);
  } else {
    if (columns != cached_columns_) PlanChunks(columns);
    ReadBand({chunks_[0].input_columns.begin, chunks_[chunk_count_ - 1].input_columns.end}, rows);
    size_t column = 0;
    for (const Chunk& chunk : std::span(chunks_, chunk_count_)) {
      TransposeChunk(chunk.input_columns, rows);
      ConvolveColumns({windows_ + column, chunk.window_count}, channel_count,
                      transposed_output_ + column * channel_count * kBandHeight);
      column += chunk.window_count;
    }
  }
  TransposeToRows(transposed_output_, format_.plane_count, format_.GetPlaneStride(columns.size()), output);
}

VerticalPass::VerticalPass(Stage& input, const PillowFilter& filter, size_t max_width, size_t last_row)
    : ConvolutionPass(input, input.format(), max_width, filter, kMaxWindowBytes / input.format().GetStride(max_width),
                      input.format().GetStride(max_width)),
      weights_(Allocate<WindowWeights>(weight_cache_.period() * weight_cache_.GetMaxSlotCount())),
      input_row_end_(filter.GetWindow(last_row).end),
      // With capacity for two windows, the rows that are moved to the front never overlap their destination.
      row_capacity_(2 * max_tap_count_ + kBandHeight),
      row_buffer_(Allocate<uint8_t>((row_capacity_ + 1) * format_.GetStride(max_width))) {}

const uint8_t* VerticalPass::LoadRows(IndexRange requested_rows, IndexRange columns) {
  const size_t first_row = requested_rows.begin;
  if (columns != buffered_columns_ || first_row < buffered_rows_.begin || first_row >= buffered_rows_.end) {
    buffered_rows_ = {first_row, first_row};
  }
  buffered_columns_ = columns;
  const size_t stride = format_.GetStride(columns.size());
  const auto get_row = [&](size_t row) { return row_buffer_ + (row - buffered_rows_.begin) * stride; };
  while (buffered_rows_.end < requested_rows.end) {
    if (buffered_rows_.size() + kBandHeight > row_capacity_) {
      CopyRows(row_buffer_, 0, get_row(first_row), 0, (buffered_rows_.end - first_row) * stride, 1);
      buffered_rows_.begin = first_row;
    }
    const IndexRange rows{buffered_rows_.end, std::min(buffered_rows_.end + kBandHeight, input_row_end_)};
    input_.ReadInto(columns, rows, get_row(rows.begin));
    buffered_rows_.end = rows.end;
  }
  return get_row(first_row);
}

void VerticalPass::AccumulateLines(IndexRange lines, IndexRange cross_range, const WindowWeights* weights,
                                   int32_t* sums) {
  AccumulateRows(LoadRows(lines, cross_range), format_.GetStride(cross_range.size()), weights, sums);
}

void VerticalPass::ReadInto(IndexRange columns, IndexRange rows, uint8_t* output) {
  const size_t stride = format_.GetStride(columns.size());
  for (size_t row = rows.begin; row < rows.end; ++row, output += stride) {
    const IndexRange window = filter_.GetWindow(row);
    if (window.size() > max_tap_count_) {
      ConvolveLongWindow(row, columns, stride, output);
      continue;
    }
    WindowWeights* storage = weights_ + row % weight_cache_.period() * weight_cache_.GetMaxSlotCount();
    ConvolveRows(LoadRows(window, columns), stride, weight_cache_.GetWeights(row, window, false, storage), output);
  }
}

}  // namespace tensorlane::image
