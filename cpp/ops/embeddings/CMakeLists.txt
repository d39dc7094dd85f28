tensorlane_add_library(embeddings
  SOURCES
    mean_pool.cc
    pack_bits.cc
    search_vectors.cc
    vector_scorer.cc
  KERNELS
    kernels/mean_pool.cc
    kernels/pack_bits.cc
    kernels/similarity.cc
  DEPENDS reduction selection
  FUZZERS fuzzer.cc
  MODULES
    embeddings bindings.cc
    search search_bindings.cc)
