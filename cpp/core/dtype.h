#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tensorlane::inline core {

enum class DType : int32_t {
  kFloat32,
  kFloat64,
  kFloat16,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kBool,
  kInt4,
  kUint4,
  kString,
};

constexpr bool IsFloat(DType dtype) { return dtype <= DType::kFloat16; }
constexpr bool IsPacked(DType dtype) { return dtype == DType::kInt4 || dtype == DType::kUint4; }

// The stored elements that hold `value_count` values.
constexpr size_t GetStoredLength(DType dtype, size_t value_count) {
  return IsPacked(dtype) ? (value_count + 1) / 2 : value_count;
}

// Bytes in one stored element. An element of a packed dtype holds two values.
constexpr size_t GetElementSize(DType dtype) {
  switch (dtype) {
    case DType::kFloat64:
    case DType::kInt64:
    case DType::kUint64: return 8;
    case DType::kFloat32:
    case DType::kInt32:
    case DType::kUint32: return 4;
    case DType::kFloat16:
    case DType::kInt16:
    case DType::kUint16: return 2;
    default: return 1;
  }
}

template <class T>
constexpr DType GetDType() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::kFloat32 : DType::kFloat64;
  if (sizeof(T) == 1) return std::is_signed_v<T> ? DType::kInt8 : DType::kUint8;
  if (sizeof(T) == 2) return std::is_signed_v<T> ? DType::kInt16 : DType::kUint16;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? DType::kInt32 : DType::kUint32;
  return std::is_signed_v<T> ? DType::kInt64 : DType::kUint64;
}

}  // namespace tensorlane::inline core
