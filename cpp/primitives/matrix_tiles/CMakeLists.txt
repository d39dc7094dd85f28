tensorlane_add_library(matrix_tiles
  SOURCES
    matrix_tiles.cc
  DEPENDS simd
  TESTS matrix_tiles_test.cc)
