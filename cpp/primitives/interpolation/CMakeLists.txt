# Header-only: its users inline it into their kernels.
tensorlane_add_library(interpolation
  SOURCES
    interpolation.cc
  DEPENDS simd
  TESTS interpolation_test.cc)
