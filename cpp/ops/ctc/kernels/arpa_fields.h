// The fields of an n-gram line. Each function reads 8 bytes at a time, and advances `cursor` past the field and the
// spaces after it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "ops/ctc/hash.h"
#include "ops/ctc/language_model.h"
#include "ops/ctc/line_reader.h"

namespace tensorlane::ctc {

constexpr uint64_t kEveryByte = 0x0101010101010101;

constexpr bool IsDigit(uint8_t byte) { return byte >= '0' && byte <= '9'; }
constexpr bool IsFieldEnd(uint8_t byte) { return byte == '\n' || IsHorizontalSpace(byte); }

// Returns false unless `end` is the end of a field.
[[gnu::always_inline]] inline bool FinishField(const uint8_t* end, const uint8_t*& cursor) {
  const bool is_single_separator = ((end[0] == ' ') | (end[0] == '\t')) & (end[1] > ' ');
  if (is_single_separator | (end[0] == '\n')) [[likely]] {
    cursor = end + is_single_separator;
    return true;
  }
  cursor = SkipSpaces(end);
  return IsFieldEnd(*end);
}

// Any decimal or scientific notation, and -inf. Returns the end of the number, or null if there is none.
[[gnu::noinline]] inline const uint8_t* ParseGeneralNumber(const uint8_t* text, float& value) {
  // The conventional log10 of probability 0, and a magnitude whose sums cannot overflow.
  constexpr float kLog10Zero = -99;
  constexpr double kMaxMagnitude = 1e30;
  constexpr int64_t kMaxExponent = 400;
  const bool is_negative = *text == '-';
  text += is_negative || *text == '+';
  if (is_negative && (text[0] | 32) == 'i' && (text[1] | 32) == 'n' && (text[2] | 32) == 'f') {
    value = kLog10Zero;
    return text + ((text[3] | 32) == 'i' && std::equal(text + 4, text + 8, "nity") ? 8 : 3);
  }
  double magnitude = 0;
  int64_t exponent = 0;
  bool has_digit = false;
  for (bool has_point = false; IsDigit(*text) || (*text == '.' && !has_point); ++text) {
    if (*text == '.') {
      has_point = true;
      continue;
    }
    has_digit = true;
    const bool is_significant = magnitude < 1e18;
    if (is_significant) magnitude = 10 * magnitude + (*text - '0');
    exponent += !is_significant - has_point;
  }
  if (!has_digit) return nullptr;
  if ((*text | 32) == 'e') {
    const bool is_negative_exponent = *++text == '-';
    text += is_negative_exponent || *text == '+';
    if (!IsDigit(*text)) return nullptr;
    int64_t digits = 0;
    for (; IsDigit(*text); ++text) digits = std::min<int64_t>(10 * digits + (*text - '0'), INT32_MAX);
    exponent += is_negative_exponent ? -digits : digits;
  }
  exponent = std::clamp(exponent, -kMaxExponent, kMaxExponent);
  for (; exponent > 0; --exponent) magnitude *= 10;
  for (; exponent < 0; ++exponent) magnitude *= 0.1;
  magnitude = std::min(magnitude, kMaxMagnitude);
  value = static_cast<float>(is_negative ? -magnitude : magnitude);
  return text;
}

// Returns false if the field is not a number.
[[gnu::always_inline]] inline bool ParseNumber(const uint8_t*& cursor, float& value) {
  const bool is_negative = *cursor == '-';
  const uint8_t* text = cursor + is_negative;
  // Nearly every number is one digit, a point and a fraction, with no exponent.
  if (IsDigit(text[0]) && text[1] == '.') [[likely]] {
    const uint64_t digits = LoadUnaligned<uint64_t>(text + 2) ^ ('0' * kEveryByte);
    const uint64_t non_digits = ((digits + 0x76 * kEveryByte) | digits) & (0x80 * kEveryByte);
    // Zeroing the bytes from the first non-digit on pads the fraction to 8 digits.
    uint64_t fraction = digits & (((non_digits & -non_digits) >> 7) - 1);
    fraction = (fraction * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    fraction = (fraction * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    fraction = (fraction * (uint64_t{10000} << 32 | 1)) >> 32;
    double magnitude = (text[0] - '0') + static_cast<int32_t>(fraction) * 1e-8;
    const uint8_t* end = text + 2 + std::countr_zero(non_digits) / 8;
    for (double unit = 1e-9; IsDigit(*end); ++end, unit *= 0.1) magnitude += (*end - '0') * unit;
    if (*end <= ' ') [[likely]] {
      value = static_cast<float>(is_negative ? -magnitude : magnitude);
      return FinishField(end, cursor);
    }
  }
  const uint8_t* end = ParseGeneralNumber(cursor, value);
  return end && FinishField(end, cursor);
}

// Returns the end of the word. A word may hold any control character but NUL.
inline const uint8_t* FindWordEnd(const uint8_t* word) {
  while (*word != 0 && !IsFieldEnd(*word)) ++word;
  return word;
}

// Returns false if the line has no more fields, or the word holds a NUL.
[[gnu::always_inline]] inline bool ParseWord(const uint8_t*& cursor, uint64_t& hash) {
  const uint8_t* start = cursor;
  WordHasher hasher;
  for (const uint8_t* text = start;; text += 8) {
    const auto chunk = LoadUnaligned<uint64_t>(text);
    // The lowest set bit is in the first byte that is a space or a control character.
    const uint64_t separators = (chunk - 0x21 * kEveryByte) & ~chunk & (0x80 * kEveryByte);
    if (separators == 0) {
      hasher.AppendChunk(chunk);
      continue;
    }
    hash = hasher.GetHash(chunk & (((separators & -separators) >> 7) - 1));
    const uint8_t* end = text + std::countr_zero(separators) / 8;
    if (FinishField(end, cursor)) [[likely]]
      return end != start;
    end = FindWordEnd(end);
    hash = HashWord(std::span(start, end));
    return FinishField(end, cursor);
  }
}

}  // namespace tensorlane::ctc
