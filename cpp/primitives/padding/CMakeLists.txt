tensorlane_add_library(padding
  SOURCES
    padded_axis.cc
  DEPENDS simd strided_copy
  TESTS padding_test.cc)
