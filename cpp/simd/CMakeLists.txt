tensorlane_add_library(simd
  KERNELS
    convert.cc
    copy.cc
  DEPENDS core
  TESTS
    convert_test.cc
    copy_test.cc
    exp_log_test.cc
    loops_test.cc
    reduce_test.cc)
