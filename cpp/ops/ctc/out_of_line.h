#pragma once

namespace tensorlane::ctc {

// Returns function(), through an indirect call. Binaryen inlines any function with one caller, and V8 switches to
// optimized code only between calls, so a long loop would otherwise run unoptimized until the op returns.
template <class Function>
auto CallOutOfLine(Function function) {
  auto* invoke = +[](Function& callee) { return callee(); };
  asm("" : "+r"(invoke));
  return invoke(function);
}

}  // namespace tensorlane::ctc
