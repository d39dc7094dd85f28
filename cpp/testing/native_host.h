// The host of core/host.h for the fuzzers and unit tests. Every tensor and every scratch buffer is its own allocation,
// so that AddressSanitizer sees a read past kOverreadBytes; a canary there shows any write.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <vector>

#include "core/sink.h"
#include "core/source.h"
#include "testing/fuzz_input.h"

namespace tensorlane::testing {

// Ends the process, which the fuzzer reports, unless the condition holds.
#define TL_CHECK(condition) ((condition) ? void() : ::tensorlane::testing::Fail(#condition, __FILE__, __LINE__))
[[noreturn]] void Fail(const char* condition, const char* file, int line);

// Memory that is initially poisoned, followed by a guard region that must not be written.
class GuardedBuffer {
 public:
  explicit GuardedBuffer(size_t bytes);
  ~GuardedBuffer();
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;

  uint8_t* data() const { return data_; }
  size_t bytes() const { return bytes_; }

 private:
  uint8_t* data_;
  size_t bytes_;
};

// One call of an op. It chooses for each tensor whether it is zero-copy.
class Call {
 public:
  explicit Call(FuzzInput& fuzz);
  ~Call();

  // `values` are the stored elements: uint16_t for float16, bytes for a packed dtype.
  template <class T>
  Source AddInput(const Dims& shape, const std::vector<T>& values, DType dtype = GetDType<T>()) {
    return AddInput(shape, dtype, values.data(), values.size() * sizeof(T));
  }
  Source AddInput(const Dims& shape, DType dtype, const void* data, size_t bytes);

  Sink GetOutput(int result) const { return Sink(result); }
  const Dims& GetResultShape(int result) const { return GetResultTensor(result).shape; }

  template <class T>
  std::vector<T> GetResultValues(int result) const {
    const GuardedBuffer& buffer = *GetResultTensor(result).buffer;
    std::vector<T> values(buffer.bytes() / sizeof(T));
    std::copy_n(reinterpret_cast<const T*>(buffer.data()), values.size(), values.begin());
    return values;
  }

  // For the host's functions.
  struct Tensor {
    DType dtype;
    Dims shape;
    const GuardedBuffer* buffer = nullptr;
  };
  const Tensor& GetInputTensor(int input) const { return inputs_.at(input); }
  const Tensor& GetResultTensor(int result) const { return results_.at(result); }
  void* Open(int result, DType dtype, const Dims& shape);
  std::deque<GuardedBuffer> scratch;

 private:
  bool IsNextZeroCopy();

  uint32_t zero_copy_bits_;
  std::deque<GuardedBuffer> buffers_;
  std::vector<Tensor> inputs_;
  std::vector<Tensor> results_;
};

}  // namespace tensorlane::testing
