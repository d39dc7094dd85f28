tensorlane_add_library(quantize
  SOURCES quantizer.cc
  KERNELS kernels/quantize.cc
  DEPENDS simd
  TESTS quantizer_test.cc)
