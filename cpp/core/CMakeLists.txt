tensorlane_add_library(core
  SOURCES
    cast.cc
    dims.cc
    region.cc
    sink.cc
    source.cc
    status.cc
    tiles.cc
    validation.cc
  TESTS
    dims_test.cc
    tiles_test.cc
    validation_test.cc)

# core/convert.h and core/copy.h are implemented in cpp/simd.
target_link_libraries(core INTERFACE simd)
