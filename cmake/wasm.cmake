# Highway does the vectorizing; the compiler's own attempts only add bytes. Nothing checks for stack overflow at run
# time, so large frames are a compile error.
add_compile_options(-Os -msimd128 -fno-exceptions -fno-rtti -fno-vectorize -fno-slp-vectorize
                    -Wframe-larger-than=16384)
add_compile_definitions(NDEBUG EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

# All modules share one memory, so each is linked into a slot of its own for its static data and stack.
# Slot 0 holds the arguments that JavaScript writes, and slots 1 to 3 the combined module.
set(SLOT_BYTES 131072)
set(FIRST_FAMILY_SLOT 4)
set(SLOTS_PER_FAMILY 5)
list(LENGTH ALL_FAMILIES family_count)
math(EXPR MODULE_REGION_BYTES "(${FIRST_FAMILY_SLOT} + ${family_count} * ${SLOTS_PER_FAMILY}) * ${SLOT_BYTES}")

# Links `name`.wasm from the libraries in ARGN. INITIAL_MEMORY makes the link fail if the module overflows its slots.
function(tensorlane_link_module name first_slot slot_count)
  math(EXPR base "${first_slot} * ${SLOT_BYTES}")
  math(EXPR end "(${first_slot} + ${slot_count}) * ${SLOT_BYTES}")
  add_executable(${name}_module)
  set_target_properties(${name}_module PROPERTIES
    OUTPUT_NAME ${name} SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
  target_link_libraries(${name}_module PRIVATE wasm simd ${ARGN})
  target_link_options(${name}_module PRIVATE
    -O3 -Wno-version-check -msimd128 -fno-rtti -lembind --no-entry -sSTANDALONE_WASM -sMALLOC=none -sFILESYSTEM=0
    -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sGLOBAL_BASE=${base} -sINITIAL_MEMORY=${end}
    -sSTACK_SIZE=64KB -sEXPORTED_FUNCTIONS=__emscripten_stack_restore,_emscripten_stack_get_current)
endfunction()

function(tensorlane_add_modules family)
  list(FIND ALL_FAMILIES ${family} family_index)
  set(module_index 0)
  while(ARGN)
    list(POP_FRONT ARGN name bindings)
    if(module_index EQUAL SLOTS_PER_FAMILY)
      message(FATAL_ERROR "${family} has more than ${SLOTS_PER_FAMILY} modules; raise SLOTS_PER_FAMILY")
    endif()
    add_library(${name}_bindings OBJECT ${bindings})
    target_link_libraries(${name}_bindings PUBLIC ${family})
    set_property(GLOBAL APPEND PROPERTY TENSORLANE_BINDINGS ${name}_bindings)
    math(EXPR slot "${FIRST_FAMILY_SLOT} + ${family_index} * ${SLOTS_PER_FAMILY} + ${module_index}")
    tensorlane_link_module(${name} ${slot} 1 ${name}_bindings)
    math(EXPR module_index "${module_index} + 1")
  endwhile()
endfunction()

# Every binding in one file, tensorlane.wasm, for `init({ module })`.
function(tensorlane_add_combined_module)
  get_property(bindings GLOBAL PROPERTY TENSORLANE_BINDINGS)
  tensorlane_link_module(tensorlane 1 3 ${bindings})
endfunction()
