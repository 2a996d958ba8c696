#include "support/line_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/error.hpp"
#include "support/stated_size.hpp"
#include "support/text.hpp"

namespace seize {

LineReader::LineReader(std::unique_ptr<ByteSource> source, std::string name, InputLimits limits)
    : source_(std::move(source)), name_(std::move(name)), limits_(limits) {}

LineReader LineReader::open(const std::string& path, InputLimits limits) {
  if (path != "-") check_stated_size(path, limits.total_bytes);
  const std::string name = path == "-" ? "<stdin>" : path;
  return {open_bytes(path, name), name, limits};
}

LineReader LineReader::of_text(std::string text, std::string name, InputLimits limits) {
  auto source = bytes_of(std::move(text), name);
  return {std::move(source), std::move(name), limits};
}

std::optional<std::string_view> LineReader::next() {
  const auto unread = [this] { return std::string_view(buffer_.data() + begin_, end_ - begin_); };
  std::size_t length = unread().find('\n');
  while (length == std::string_view::npos) {
    const std::size_t scanned = end_ - begin_;
    if (scanned <= limits_.line_bytes && refill()) {
      length = unread().find('\n', scanned);
    } else if (scanned == 0) {
      return std::nullopt;
    } else {
      length = scanned;
    }
  }
  if (const std::uint64_t most_lines = limits_.total_bytes / 8; ++line_number_ > most_lines) {
    fail("the input is past the limit of " + counted(most_lines, "line"));
  }
  if (length > limits_.line_bytes) {
    fail("the line is longer than the limit of " + format_bytes(limits_.line_bytes));
  }
  std::string_view line = unread().substr(0, length);
  begin_ = std::min(begin_ + length + 1, end_);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (line_number_ == 1 && line.starts_with(byte_order_mark)) {
    line.remove_prefix(byte_order_mark.size());
  }
  return line;
}

std::string LineReader::rest() {
  std::string text;
  while (const auto line = next()) text.append(*line).push_back('\n');
  return text;
}

void LineReader::fail(std::string_view cause) const {
  throw InputError(name_, line_number_, cause);
}

bool LineReader::refill() {
  if (!source_) return false;
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  constexpr std::size_t block_bytes = 1 << 16;
  if (buffer_.size() < end_ + block_bytes) buffer_.resize(end_ + block_bytes);

  std::span<char> fresh = std::span(buffer_).subspan(end_, block_bytes);
  fresh = fresh.first(source_->read(fresh));
  if (fresh.empty()) {
    source_ = nullptr;
    return false;
  }
  total_bytes_ += fresh.size();
  if (total_bytes_ > limits_.total_bytes) {
    fail("the input is larger than the limit of " + format_bytes(limits_.total_bytes));
  }
  if (std::memchr(fresh.data(), '\0', fresh.size()) != nullptr) {
    throw InputError(name_, line_number_ + 1,
                     "found a NUL byte: this is not text, or is UTF-16 with no byte-order mark");
  }
  end_ += unify_line_ends(fresh);
  return true;
}

// Rewrites CR and CRLF as LF in place, and returns the new length.
std::size_t LineReader::unify_line_ends(std::span<char> fresh) {
  if (!after_carriage_return_ && std::memchr(fresh.data(), '\r', fresh.size()) == nullptr) {
    return fresh.size();
  }
  std::size_t length = 0;
  for (const char c : fresh) {
    const bool ends_crlf = std::exchange(after_carriage_return_, c == '\r') && c == '\n';
    if (!ends_crlf) fresh[length++] = c == '\r' ? '\n' : c;
  }
  return length;
}

}  // namespace seize
