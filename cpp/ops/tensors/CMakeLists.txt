tensorlane_add_library(tensors
  SOURCES
    concat.cc
    fill.cc
    slice.cc
  DEPENDS simd strided_copy
  FUZZERS fuzzer.cc
  MODULES
    tensors bindings.cc
    slicing slicing_bindings.cc)
