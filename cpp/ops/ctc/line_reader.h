#pragma once

#include <cstddef>
#include <cstdint>

#include "core/scratch_vector.h"
#include "core/source.h"
#include "core/status.h"

namespace tensorlane::ctc {

constexpr bool IsHorizontalSpace(uint8_t byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }

inline const uint8_t* SkipSpaces(const uint8_t* cursor) {
  while (IsHorizontalSpace(*cursor)) ++cursor;
  return cursor;
}

// Reads the non-empty lines of a uint8 tensor, one tile at a time. Every line ends in '\n', the last one too.
class LineReader {
 public:
  explicit LineReader(const Source& text) : text_(text) {}

  // The first byte of the current line that is not a space, or null at the end of the text.
  const uint8_t* line() const { return line_; }
  uint32_t line_number() const { return line_number_; }

  // Moves to the first line, after any byte order mark.
  Status Start();

  // Moves to the next line. `cursor` is in the current one; this is fastest if it points at the '\n'.
  Status Advance(const uint8_t* cursor) {
    if (*cursor != '\n' || cursor + 1 == lines_end_ || cursor[1] <= ' ') return AdvanceSlowly(cursor);
    line_ = cursor + 1;
    ++line_number_;
    return {};
  }

  // "line N of text must `rule`", with an excerpt of the current line.
  Error MakeLineError(const char* rule) const;

 private:
  Status AdvanceSlowly(const uint8_t* cursor);
  Status FindLine(const uint8_t* line_start);
  Status ReadTile();

  const Source& text_;
  size_t read_bytes_ = 0;
  // Complete lines up to `lines_end_`, then the start of the next line.
  ScratchVector<uint8_t> buffer_;
  const uint8_t* lines_end_ = nullptr;
  const uint8_t* line_ = nullptr;
  uint32_t line_number_ = 1;
};

}  // namespace tensorlane::ctc
