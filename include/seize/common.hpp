// What the parts of the Seize library share. Any number of threads may call the library at once.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace seize {
inline namespace v1 {

// What one call may use. A member left empty stands for what this process is allowed.
struct Resources {
  std::optional<unsigned> threads = std::nullopt;
  std::optional<std::uint64_t> memory_bytes = std::nullopt;
  std::optional<double> seconds = std::nullopt;  // wall time
};

struct Query {
  bool optimal = false;                                // look for the fewest rounds
  std::optional<std::uint64_t> rounds = std::nullopt;  // a win may take at most this many
};

struct Answer {
  // A loss is a proof that no win exists. A limit gives `unknown`.
  enum class Verdict : std::uint8_t { unknown, win, loss };

  Verdict verdict = Verdict::unknown;
  std::uint64_t rounds = 0;  // of the win
  bool optimal = false;      // no win is shorter
  std::uint64_t states = 0;
  std::string reason;  // "time-limit" or "memory-limit", if one ended the search

  [[nodiscard]] bool won() const { return verdict == Verdict::win; }
  [[nodiscard]] bool lost() const { return verdict == Verdict::loss; }
};

// "win", "loss" or "unknown"
[[nodiscard]] std::string_view to_string(Answer::Verdict verdict);

// Input that the library refuses. For a stage, the message is "FILE:LINE: CAUSE".
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Such as "0.1.0".
[[nodiscard]] std::string_view library_version();

}  // namespace v1
}  // namespace seize
