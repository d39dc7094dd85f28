#pragma once

#include <cstdint>
#include <expected>
#include <type_traits>
#include <utility>

#include "core/dims.h"
#include "core/dtype.h"

namespace tensorlane::inline core {

// A validation error, which js/runtime/native-error.ts formats so that numbers print as they do in JavaScript.
// It always becomes a RangeError: TypeErrors are thrown before the C++ is called.
struct ErrorInfo {
  enum class ArgumentKind : int32_t { kNumber, kText, kDType, kListStart, kListEnd };
  struct Argument {
    ArgumentKind kind;
    double value;
  };

  const char* format;  // ASCII; each {} is replaced by the next argument or list of arguments
  int32_t argument_count;
  Argument arguments[4 * (Dims::kCapacity + 2)];

  void AddArgument(ArgumentKind kind, double value);
  void Add(const char* text);
  void Add(DType dtype);
  void Add(const Dims& dims);
  template <class T>
    requires std::is_arithmetic_v<T>
  void Add(T number) {
    AddArgument(ArgumentKind::kNumber, static_cast<double>(number));
  }
};

// The `ErrorInfo` is in scratch, and is valid until the call ends.
using Error = std::unexpected<const ErrorInfo*>;

// The return type of a plan: its result, or a validation error.
template <class T>
using Expected = std::expected<T, const ErrorInfo*>;

// Success or a validation error. Unlike `Expected<void>`, it is [[nodiscard]] and is returned in a register.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(error.error()) {}

  bool ok() const { return error_ == nullptr; }
  const ErrorInfo* error() const { return error_; }

 private:
  const ErrorInfo* error_ = nullptr;
};

ErrorInfo* AllocateErrorInfo(const char* format);

// `format` names the parameter, the constraint and the received value. JavaScript prefixes the op's name.
template <class... Arguments>
[[gnu::noinline]] Error MakeRangeError(const char* format, const Arguments&... arguments) {
  static_assert(sizeof...(arguments) <= 8 && (std::is_same_v<Arguments, Dims> + ... + 0) <= 3);
  ErrorInfo* info = AllocateErrorInfo(format);
  (info->Add(arguments), ...);
  return Error(info);
}

// These macros return early from a function whose return type is `Status` or `Expected<T>`.
#define TL_REQUIRE(condition, ...)                        \
  do {                                                    \
    if (!(condition)) return MakeRangeError(__VA_ARGS__); \
  } while (false)

#define TL_TRY(call)                                                              \
  do {                                                                            \
    if (const Status status = (call); !status.ok()) return Error(status.error()); \
  } while (false)

// Declares `name` as a reference to the value of `call`, an `Expected<T>`, or returns its error.
#define TL_ASSIGN_OR_RETURN(name, call)                        \
  auto name##_expected = (call);                               \
  if (!name##_expected) return Error(name##_expected.error()); \
  auto& name = *name##_expected /* NOLINT(bugprone-macro-parentheses) */

}  // namespace tensorlane::inline core
