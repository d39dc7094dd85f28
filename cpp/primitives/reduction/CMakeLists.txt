tensorlane_add_library(reduction
  SOURCES
    arg_max.cc
    axis_maxima.cc
    axis_tiles.cc
    normalization.cc
    reduction_tiling.cc
    row_selection.cc
  KERNELS
    affine_kernels.cc
    byte_arg_max.cc
    column_kernels.cc
    float_moment_kernels.cc
    moment_kernels.cc
    row_kernels.cc
    short_row_arg_max.cc
    xor_words.cc
  DEPENDS simd selection strided_copy
  TESTS reduction_test.cc)
