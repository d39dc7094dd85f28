tensorlane_add_library(fft
  SOURCES
    real_fft.cc
    roots_of_unity.cc
  KERNELS
    complex_kernels.cc
    real_kernels.cc
  DEPENDS simd
  TESTS real_fft_test.cc)
