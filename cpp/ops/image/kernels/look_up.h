#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorlane::image {

constexpr size_t kLevelCount = 256;

// Replaces `count` bytes, kStep apart, with their entries in tables of kLevelCount values. `tables` holds `table_count`
// tables, 1 or 3, which consecutive bytes use in rotation. kStep is 1 or 4.
template <size_t kStep>
void LookUpLevels(const uint8_t* levels, size_t count, const uint16_t* tables, size_t table_count, uint16_t* output);

// Whether the `count` entries of `tables`, a multiple of kLevelCount, are their indices plus the first one, modulo 256.
bool AreLevelsShifted(const uint8_t* tables, size_t count);

// Adds `offset` to each of `count` bytes, modulo 256.
void OffsetLevels(const uint8_t* levels, size_t count, uint8_t offset, uint8_t* output);

}  // namespace tensorlane::image
