#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <type_traits>
#include <vector>

namespace tensorlane::testing {

// Turns a fuzzer's bytes into a test case. Once they are consumed, values are pseudo-random.
class FuzzInput {
 public:
  FuzzInput(const uint8_t* data, size_t size) : next_(data), end_(data + size) {
    uint64_t seed = 0;
    for (size_t i = 0; i < size; ++i) seed = seed * 131 + data[i];
    random_.seed(seed);
  }

  // Both bounds are inclusive.
  int64_t ConsumeIntInRange(int64_t min_value, int64_t max_value) {
    const uint64_t span = max_value - min_value;
    uint64_t value = 0;
    for (uint64_t remaining = span; remaining > 0; remaining >>= 8)
      value = value << 8 | (next_ < end_ ? *next_++ : ConsumeBits() & 255);
    return min_value + static_cast<int64_t>(value % (span + 1));
  }

  bool ConsumeBool() { return ConsumeIntInRange(0, 1) == 1; }

  template <class T>
  T PickValue(std::initializer_list<T> values) {
    return values.begin()[ConsumeIntInRange(0, values.size() - 1)];
  }

  uint64_t ConsumeBits() { return random_(); }

  // Any bit patterns.
  template <class T>
  std::vector<T> ConsumeBitPatterns(size_t count) {
    std::vector<T> values(count);
    for (T& value : values) {
      const uint64_t bits = ConsumeBits();
      __builtin_memcpy(&value, &bits, sizeof(T));
    }
    return values;
  }

  // Values that often tie. With `special`, some floats are NaN or infinite.
  template <class T>
  std::vector<T> ConsumeValues(size_t count, bool special = false) {
    const int64_t spread = PickValue<int64_t>({2, 40, 4000});
    if (std::is_integral_v<T> && ConsumeBool()) return ConsumeBitPatterns<T>(count);
    std::vector<T> values(count);
    for (T& value : values) {
      value = static_cast<T>(static_cast<int64_t>(ConsumeBits() % (2 * spread + 1)) - spread);
      if constexpr (std::is_floating_point_v<T>) {
        constexpr T kSpecial[] = {NAN, INFINITY, -INFINITY};
        value = special && ConsumeBits() % 32 == 0 ? kSpecial[ConsumeBits() % 3] : value / 8;
      }
    }
    return values;
  }

 private:
  const uint8_t* next_;
  const uint8_t* end_;
  std::mt19937_64 random_;
};

}  // namespace tensorlane::testing
