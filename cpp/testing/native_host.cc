#include "testing/native_host.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "core/convert.h"
#include "core/host.h"
#include "core/scratch.h"

namespace tensorlane::testing {
namespace {

// Read as floats, these bytes are NaN, so uninitialized memory that reaches a result is detected.
constexpr uint8_t kPoison = 0xFF;
constexpr std::align_val_t kAlignment{64};

Call* current_call = nullptr;

uint8_t* GetCheckedRange(const Call::Tensor& tensor, size_t offset, size_t length) {
  TL_CHECK((offset + length) * GetElementSize(tensor.dtype) <= tensor.buffer->bytes());
  return tensor.buffer->data() + offset * GetElementSize(tensor.dtype);
}

}  // namespace

void Fail(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  std::abort();
}

GuardedBuffer::GuardedBuffer(size_t bytes)
    : data_(static_cast<uint8_t*>(::operator new(bytes + kOverreadBytes, kAlignment))), bytes_(bytes) {
  std::memset(data_, kPoison, bytes + kOverreadBytes);
}

GuardedBuffer::~GuardedBuffer() {
  const uint8_t* margin = data_ + bytes_;
  TL_CHECK(margin[0] == kPoison && std::memcmp(margin, margin + 1, kOverreadBytes - 1) == 0);
  ::operator delete(data_, kAlignment);
}

Call::Call(FuzzInput& fuzz) : zero_copy_bits_(fuzz.ConsumeIntInRange(0, 255) * 0x01010101U) { current_call = this; }

Call::~Call() { current_call = nullptr; }

bool Call::IsNextZeroCopy() {
  zero_copy_bits_ = std::rotr(zero_copy_bits_, 1);
  return zero_copy_bits_ & 1;
}

Source Call::AddInput(const Dims& shape, DType dtype, const void* data, size_t bytes) {
  const GuardedBuffer& buffer = buffers_.emplace_back(bytes);
  std::copy_n(static_cast<const uint8_t*>(data), bytes, buffer.data());
  inputs_.push_back({dtype, shape, &buffer});
  return {static_cast<int>(inputs_.size()) - 1, dtype, shape, IsNextZeroCopy() ? buffer.data() : nullptr};
}

void* Call::Open(int result, DType dtype, const Dims& shape) {
  const size_t count = shape.Count();
  const GuardedBuffer& buffer =
      buffers_.emplace_back(IsPacked(dtype) ? (count + 1) / 2 : count * GetElementSize(dtype));
  results_.resize(std::max<size_t>(results_.size(), result + 1));
  results_[result] = {dtype, shape, &buffer};
  return IsNextZeroCopy() ? buffer.data() : nullptr;
}

}  // namespace tensorlane::testing

namespace tensorlane::host {

using testing::current_call;
using testing::GetCheckedRange;

void* Allocate(uint64_t bytes) { return current_call->scratch.emplace_back(bytes).data(); }

uintptr_t MarkScratch() { return current_call->scratch.size(); }

void ReleaseScratch(uintptr_t mark) {
  while (current_call->scratch.size() > mark) current_call->scratch.pop_back();
}

void* OpenResult(int result, DType dtype, const Dims& shape, size_t /*stored_length*/) {
  return current_call->Open(result, dtype, shape);
}

void ReadInput(int input, size_t offset, size_t length, size_t row_count, size_t stride, void* destination) {
  const auto& tensor = current_call->GetInputTensor(input);
  const size_t bytes = length * GetElementSize(tensor.dtype);
  for (size_t row = 0; row < row_count; ++row) {
    std::memcpy(static_cast<uint8_t*>(destination) + row * bytes,
                GetCheckedRange(tensor, offset + row * stride, length), bytes);
  }
}

void WriteResult(int result, size_t offset, size_t length, size_t row_count, size_t stride, const void* source) {
  const auto& tensor = current_call->GetResultTensor(result);
  const size_t bytes = length * GetElementSize(tensor.dtype);
  for (size_t row = 0; row < row_count; ++row) {
    std::memcpy(GetCheckedRange(tensor, offset + row * stride, length),
                static_cast<const uint8_t*>(source) + row * bytes, bytes);
  }
}

void CopyToResult(int result, size_t result_offset, size_t result_stride, int input, size_t input_offset,
                  size_t input_stride, size_t length, size_t row_count) {
  const auto& source = current_call->GetInputTensor(input);
  const auto& destination = current_call->GetResultTensor(result);
  for (size_t row = 0; row < row_count; ++row) {
    Convert(GetCheckedRange(source, input_offset + row * input_stride, length), source.dtype,
            GetCheckedRange(destination, result_offset + row * result_stride, length), destination.dtype, length);
  }
}

void FillResult(int result, size_t offset, size_t length, const void* element) {
  for (size_t i = 0; i < length; ++i) WriteResult(result, offset + i, 1, 1, 0, element);
}

}  // namespace tensorlane::host
