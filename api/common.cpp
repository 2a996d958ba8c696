#include "seize/common.hpp"

namespace seize {
inline namespace v1 {

std::string_view to_string(Answer::Verdict verdict) {
  if (verdict == Answer::Verdict::unknown) return "unknown";
  return verdict == Answer::Verdict::win ? "win" : "loss";
}

std::string_view library_version() { return SEIZE_VERSION; }

}  // namespace v1
}  // namespace seize
