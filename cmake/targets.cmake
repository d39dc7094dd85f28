# Declares the one library of a directory. Only the modules, fuzzers and tests that depend on it build it.
#   SOURCES  plans and drivers, optimized for size in WebAssembly
#   KERNELS  hot loops, compiled with -O3 in WebAssembly
#   DEPENDS  the libraries of the layers below
#   TESTS    GoogleTest files
#   FUZZERS  libFuzzer entry points
#   MODULES  pairs of a WebAssembly module's name and its bindings file
function(tensorlane_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;KERNELS;DEPENDS;TESTS;FUZZERS;MODULES")
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARG_SOURCES} ${ARG_KERNELS})
  target_link_libraries(${name} PUBLIC ${ARG_DEPENDS})
  if(EMSCRIPTEN)
    set_source_files_properties(${ARG_KERNELS} PROPERTIES COMPILE_OPTIONS -O3)
    tensorlane_add_modules(${name} ${ARG_MODULES})
  elseif(TENSORLANE_FUZZERS)
    tensorlane_add_fuzzers(${name} ${ARG_FUZZERS})
  elseif(ARG_TESTS)
    tensorlane_add_unit_tests(${name} ${ARG_TESTS})
  endif()
endfunction()
