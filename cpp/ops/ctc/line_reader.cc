#include "ops/ctc/line_reader.h"

#include <algorithm>
#include <cstring>

namespace tensorlane::ctc {
namespace {

constexpr size_t kMaxLineBytes = size_t{1} << 20;
constexpr size_t kExcerptBytes = 60;

}  // namespace

Status LineReader::ReadTile() {
  size_t size = buffer_.end() - lines_end_;
  if (size > 0) std::memmove(buffer_.begin(), lines_end_, size);
  for (size_t lines_bytes = 0; lines_bytes == 0;) {
    TL_REQUIRE(size <= kMaxLineBytes, "line {} of text must have at most {} bytes, received {} or more", line_number_,
               kMaxLineBytes, size);
    const size_t length = std::min(kTileBytes, text_.count() - read_bytes_);
    buffer_.resize(size + length);
    text_.Copy(read_bytes_, length, buffer_.begin() + size);
    read_bytes_ += length;
    if (read_bytes_ == text_.count() && (length == 0 || buffer_[size + length - 1] != '\n')) buffer_.append() = '\n';
    lines_bytes = buffer_.size();
    while (lines_bytes > size && buffer_[lines_bytes - 1] != '\n') --lines_bytes;
    if (lines_bytes == size) lines_bytes = 0;
    size = buffer_.size();
    lines_end_ = buffer_.begin() + lines_bytes;
  }
  return {};
}

Status LineReader::FindLine(const uint8_t* line_start) {
  for (;; line_start = line_ + 1, ++line_number_) {
    if (line_start == lines_end_) {
      if (read_bytes_ == text_.count()) {
        line_ = nullptr;
        return {};
      }
      TL_TRY(ReadTile());
      line_start = buffer_.begin();
    }
    line_ = SkipSpaces(line_start);
    if (*line_ != '\n') return {};
  }
}

Status LineReader::Start() {
  TL_TRY(ReadTile());
  const uint8_t* start = buffer_.begin();
  while (start[0] == 0xEF && start[1] == 0xBB && start[2] == 0xBF) start += 3;
  return FindLine(start);
}

Status LineReader::AdvanceSlowly(const uint8_t* cursor) {
  while (*cursor != '\n') ++cursor;
  ++line_number_;
  return FindLine(cursor + 1);
}

Error LineReader::MakeLineError(const char* rule) const {
  if (!line_) {
    return MakeRangeError("line {} of text must {}, received the end of the text (truncated, or not an ARPA file)",
                          line_number_, rule);
  }
  char* excerpt = Allocate<char>(kExcerptBytes + 1);
  size_t length = 0;
  for (; length < kExcerptBytes && line_[length] != '\n' && line_[length] != '\r'; ++length) {
    const uint8_t byte = line_[length] == '\t' ? ' ' : line_[length];
    excerpt[length] = static_cast<char>(byte >= ' ' && byte <= '~' ? byte : '?');
  }
  excerpt[length] = '\0';
  return MakeRangeError("line {} of text must {}, received \"{}\"", line_number_, rule,
                        static_cast<const char*>(excerpt));
}

}  // namespace tensorlane::ctc
