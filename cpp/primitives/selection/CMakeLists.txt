tensorlane_add_library(selection
  SOURCES
    top_k_selector.cc
  DEPENDS simd
  TESTS selection_test.cc)
