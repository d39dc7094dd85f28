#include "core/status.h"

#include "core/scratch.h"

namespace tensorlane::inline core {

ErrorInfo* AllocateErrorInfo(const char* format) {
  ErrorInfo* info = Allocate<ErrorInfo>(1);
  info->format = format;
  info->argument_count = 0;
  return info;
}

void ErrorInfo::AddArgument(ArgumentKind kind, double value) { arguments[argument_count++] = {kind, value}; }

void ErrorInfo::Add(const char* text) {
  AddArgument(ArgumentKind::kText, static_cast<double>(reinterpret_cast<uintptr_t>(text)));
}

void ErrorInfo::Add(DType dtype) { AddArgument(ArgumentKind::kDType, static_cast<int32_t>(dtype)); }

void ErrorInfo::Add(const Dims& dims) {
  AddArgument(ArgumentKind::kListStart, 0);
  for (int64_t value : dims) Add(value);
  AddArgument(ArgumentKind::kListEnd, 0);
}

}  // namespace tensorlane::inline core
