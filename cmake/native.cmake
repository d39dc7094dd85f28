# Tiles of 256 bytes put tile boundaries in small inputs. NDEBUG is not defined, so assertions are checked.
add_compile_definitions(TENSORLANE_TILE_BYTES=256)
add_compile_options(-O1)

if(TENSORLANE_FUZZERS)
  add_compile_options(-gline-tables-only -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
                      -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp)
  add_link_options(-fsanitize=fuzzer,address,undefined)
else()
  find_package(GTest CONFIG REQUIRED)
endif()

# cpp/ops/ctc/fuzzer.cc becomes the program ctc_fuzzer, and arpa_fuzzer.cc beside it ctc_arpa_fuzzer.
function(tensorlane_add_fuzzers library)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM stem)
    set(name ${library}_${stem})
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE ${library} simd testing)
    add_test(NAME ${name} COMMAND ${name} -seed=1 -runs=20000 -max_len=128 -len_control=0 -timeout=20)
  endforeach()
endfunction()

function(tensorlane_add_unit_tests library)
  add_executable(${library}_test ${ARGN})
  target_link_libraries(${library}_test PRIVATE ${library} simd testing GTest::gtest_main)
  add_test(NAME ${library}_test COMMAND ${library}_test)
endfunction()
