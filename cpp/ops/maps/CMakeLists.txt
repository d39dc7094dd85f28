tensorlane_add_library(maps
  SOURCES
    decode_masks.cc
    geometry.cc
    resize.cc
    resize_arg_max.cc
  KERNELS
    kernels/axis_sampler.cc
    kernels/band_resizer.cc
    kernels/axis_taps.cc
    kernels/interpolate.cc
    kernels/masks.cc
    kernels/pruned_arg_max.cc
  DEPENDS interpolation matrix_tiles reduction
  FUZZERS fuzzer.cc
  MODULES
    masks masks_bindings.cc
    resize resize_bindings.cc
    resize_arg_max resize_arg_max_bindings.cc)
