tensorlane_add_library(windows
  SOURCES
    pad.cc
    pad_batch.cc
    plans.cc
    transpose.cc
    windows.cc
  DEPENDS padding strided_copy
  FUZZERS fuzzer.cc
  MODULES
    windows bindings.cc
    windows_shapes shape_bindings.cc)
