tensorlane_add_library(pooling
  SOURCES
    average_pool.cc
    axis.cc
    axis_pass.cc
    bands.cc
    divisors.cc
    driver.cc
    find_peaks.cc
    interleaved_pool.cc
    max_driver.cc
    max_pool.cc
    max_pool_indices.cc
    plan.cc
    planar_pool.cc
    pool_2d.cc
    single_pass.cc
    tile_passes.cc
    tiling.cc
    wide_average.cc
  KERNELS
    kernels/arg_max.cc
    kernels/average.cc
    kernels/key.cc
    kernels/peak.cc
    kernels/reduce.cc
    kernels/scan.cc
    kernels/single_pass_average.cc
    kernels/single_pass_max.cc
    kernels/wide_sum.cc
  DEPENDS selection
  FUZZERS fuzzer.cc
  MODULES
    pooling_average bindings/average_pool.cc
    pooling_indices bindings/max_pool_indices.cc
    pooling_max bindings/max_pool.cc
    pooling_peaks bindings/find_peaks.cc
    pooling_shapes bindings/shapes.cc)
