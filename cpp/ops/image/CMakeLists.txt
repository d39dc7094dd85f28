tensorlane_add_library(image
  SOURCES
    convolution_passes.cc
    geometry.cc
    halving_resizer.cc
    image_to_tensor.cc
    level_reader.cc
    linear_resizer.cc
    nearest_resizer.cc
    pillow_filter.cc
    pixel_options.cc
    pixel_reader.cc
    stage.cc
    tensor_to_image.cc
    tensor_writer.cc
    value_converter.cc
    weight_cache.cc
  KERNELS
    kernels/color.cc
    kernels/convolve_columns.cc
    kernels/convolve_rows.cc
    kernels/halve.cc
    kernels/levels.cc
    kernels/linear_taps.cc
    kernels/look_up.cc
    kernels/normalize.cc
    kernels/rgba.cc
    kernels/sample.cc
    kernels/weights.cc
  DEPENDS quantize
  TESTS geometry_test.cc
  FUZZERS fuzzer.cc tensor_to_image_fuzzer.cc
  MODULES
    image bindings.cc
    tensor_to_image tensor_to_image_bindings.cc)
