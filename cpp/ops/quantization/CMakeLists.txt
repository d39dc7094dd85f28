tensorlane_add_library(quantization
  SOURCES
    linear.cc
    parameters.cc
    per_tensor.cc
    validation.cc
  KERNELS
    kernels/dequantize.cc
    kernels/expand_runs.cc
    kernels/scan.cc
  DEPENDS quantize
  FUZZERS fuzzer.cc
  MODULES
    quantization bindings.cc
    quantization_linear linear_bindings.cc)
