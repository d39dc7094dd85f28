add_library(wasm OBJECT allocator.cc bindings.cc call.cc host.cc printf_stub.cc)
target_compile_definitions(wasm PRIVATE TENSORLANE_MODULE_REGION_BYTES=${MODULE_REGION_BYTES})
