tensorlane_add_library(strided_copy
  SOURCES
    strided_layout.cc
    strided_transpose.cc
    tensor_copy.cc
  KERNELS
    run_kernels.cc
    transpose_kernels.cc
    transpose_matrices.cc
  DEPENDS simd
  TESTS strided_copy_test.cc)
