// Words and numbers as people type them. Letter case and white space are ASCII's, in any locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace seize {

[[nodiscard]] constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] bool equals_ignoring_case(std::string_view a, std::string_view b);

// Removes the first word from `text` and returns it; empty when none is left.
std::string_view take_word(std::string_view& text);
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text);
// The pieces between separators, empty ones included.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

// Each of these takes the whole text or gives nothing. Numbers are decimal: "010" is ten.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);
[[nodiscard]] std::optional<double> parse_real(std::string_view text);  // finite
// "4096", "512M", "1.5G", "2 GiB": every unit is a power of 1024.
[[nodiscard]] std::optional<std::uint64_t> parse_bytes(std::string_view text);

[[nodiscard]] std::string format_count(std::uint64_t count);  // 1,234,567
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);  // 1.5 GiB
// "1 round", "2,000 rounds"
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

// A user's text in quotes for a message, cut short and with control characters escaped.
[[nodiscard]] std::string quote(std::string_view text);

// Edits (insert, delete, replace, swap neighbours) from one text to the other, ignoring case.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);
// " (did you mean 'x'?)" if one of `known` is close to `word`, else empty.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> known);

}  // namespace seize
