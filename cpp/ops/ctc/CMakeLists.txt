tensorlane_add_library(ctc
  SOURCES
    align.cc
    alphabet.cc
    beam.cc
    decode.cc
    emissions.cc
    greedy.cc
    greedy_plan.cc
    hotwords.cc
    line_reader.cc
    search.cc
    sequence_iterator.cc
    text_hasher.cc
    validation.cc
  KERNELS
    kernels/arpa.cc
    kernels/beam.cc
    kernels/candidate_selector.cc
    kernels/collapse.cc
    kernels/frame_reader.cc
    kernels/hotwords.cc
    kernels/language_model.cc
    kernels/log_probs.cc
    kernels/search.cc
    kernels/shallow_fusion.cc
    kernels/transcript.cc
    kernels/trellis.cc
    kernels/word_trie.cc
  DEPENDS reduction
  TESTS candidate_selector_test.cc
  FUZZERS fuzzer.cc arpa_fuzzer.cc
  MODULES
    ctc bindings.cc
    ctc_arpa arpa_bindings.cc
    ctc_greedy greedy_bindings.cc
    ctc_shapes shape_bindings.cc)
