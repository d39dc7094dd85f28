tensorlane_add_library(scores
  SOURCES
    line_selector.cc
    nucleus.cc
    sample_logits.cc
    sigmoid.cc
    softmax.cc
    standardize.cc
    top_k.cc
  KERNELS
    kernels/row_sorter.cc
    kernels/sampling.cc
    kernels/sigmoid.cc
    kernels/softmax.cc
    kernels/top_k.cc
  DEPENDS reduction selection
  FUZZERS fuzzer.cc
  MODULES
    scores bindings.cc
    ranking ranking_bindings.cc
    sampling sampling_bindings.cc
    standardize standardize_bindings.cc)
