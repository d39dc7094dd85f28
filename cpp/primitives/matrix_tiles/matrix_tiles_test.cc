#include "primitives/matrix_tiles/matrix_tiles.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <vector>

#include "testing/native_host.h"

namespace tensorlane {
namespace {

// Each seed selects different zero-copy tensors.
constexpr uint8_t kSeedCount = 16;

template <class T>
void ExpectTileIsRead(const MatrixTile& tile, size_t capacity) {
  std::vector<float> values(2000);
  std::iota(values.begin(), values.end(), 0.0F);
  for (uint8_t seed = 0; seed < kSeedCount; ++seed) {
    testing::FuzzInput fuzz(&seed, 1);
    testing::Call call(fuzz);
    const Source source = call.AddInput({2000}, values);
    const auto view = MatrixReader<T>(source, capacity).Read(tile);
    for (size_t row = 0; row < tile.row_count; ++row) {
      for (size_t column = 0; column < tile.column_count; ++column) {
        ASSERT_EQ(view.GetRow(row)[column], values[tile.offset + row * tile.stride + column]);
      }
    }
  }
}

TEST(MatrixReaderTest, ReadsTilesWithShortAndLongGaps) {
  for (const MatrixTile tile :
       {MatrixTile{3, 4, 5, 5}, {3, 4, 5, 9}, {7, 3, 2, 600}, {4, 20, 1, 85}, {1999, 1, 1, 0}}) {
    for (const size_t capacity : {tile.row_count * tile.column_count, size_t{2000}}) {
      ExpectTileIsRead<float>(tile, capacity);
      ExpectTileIsRead<double>(tile, capacity);
    }
  }
}

TEST(MatrixWriterTest, WritesAndConvertsColumnStrips) {
  for (uint8_t seed = 0; seed < kSeedCount; ++seed) {
    testing::FuzzInput fuzz(&seed, 1);
    testing::Call call(fuzz);
    Sink sink = call.GetOutput(0);
    ASSERT_TRUE(sink.Open(DType::kFloat32, {2, 3}).ok());
    const auto write_tile = [&](const auto& writer, const MatrixTile& tile) {
      const auto view = writer.Begin(tile);
      for (size_t row = 0; row < tile.row_count; ++row) {
        std::iota(view.GetRow(row), view.GetRow(row) + tile.column_count, tile.offset + row * tile.stride);
      }
      writer.Commit(tile);
    };
    write_tile(MatrixWriter<double>(sink, 4), {1, 2, 2, 3});
    write_tile(MatrixWriter<float>(sink, 2), {0, 2, 1, 3});
    EXPECT_EQ(call.GetResultValues<float>(0), (std::vector<float>{0, 1, 2, 3, 4, 5}));
  }
}

}  // namespace
}  // namespace tensorlane
