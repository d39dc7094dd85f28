# Emscripten builds the WebAssembly modules. A native compiler builds the unit tests or the fuzzers.
# CMakePresets.json has the three configurations.
cmake_minimum_required(VERSION 4.4)
project(tensorlane LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A family's index here selects the memory slots of its modules; see cmake/wasm.cmake.
set(ALL_FAMILIES audio ctc detections embeddings geometry image maps pooling quantization scores tensors windows)
set(TENSORLANE_FAMILIES "${ALL_FAMILIES}" CACHE STRING "The op families to build")
option(TENSORLANE_FUZZERS "Build the fuzzers instead of the unit tests (needs Clang)" OFF)

find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
include_directories(cpp)
include_directories(SYSTEM ${HIGHWAY_INCLUDE_DIR})
add_compile_definitions(HWY_HEADER_ONLY HWY_COMPILE_ONLY_STATIC)
# A fused multiply-add would round differently from the references.
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off -fno-strict-aliasing)

include(cmake/targets.cmake)
if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
  add_subdirectory(cpp/wasm)
else()
  enable_testing()
  include(cmake/native.cmake)
  add_subdirectory(cpp/testing)
endif()

add_subdirectory(cpp/core)
add_subdirectory(cpp/simd)
add_subdirectory(cpp/primitives)
foreach(FAMILY IN LISTS TENSORLANE_FAMILIES)
  add_subdirectory(cpp/ops/${FAMILY})
endforeach()

if(EMSCRIPTEN AND TENSORLANE_FAMILIES STREQUAL ALL_FAMILIES)
  tensorlane_add_combined_module()
endif()
