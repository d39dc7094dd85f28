#pragma once

namespace tensorlane::inline simd {

// Hides `pointer` from LLVM's loop strength reduction, which would compute a separate address for each constant offset
// from it instead of using the immediate offset of a WebAssembly load or store.
template <class T>
[[gnu::always_inline]] inline T* HidePointer(T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

// The same for an integer. LLVM cannot split it into terms that a loop adds separately, and a restricted pointer that
// it offsets stays restricted.
template <class T>
[[gnu::always_inline]] inline T HideInteger(T value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace tensorlane::inline simd
