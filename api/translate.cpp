#include "api/translate.hpp"

#include "support/resources.hpp"

namespace seize::api {

Limits limits_of(const Resources& resources) {
  if (resources.threads == 0U) throw BadInput("Resources::threads must be at least 1");
  return {.threads = resources.threads ? *resources.threads : default_threads(),
          .memory_bytes = resources.memory_bytes ? *resources.memory_bytes : default_memory_bytes(),
          .seconds = resources.seconds};
}

Answer answer_of(search::Verdict verdict, Stop stop) {
  Answer answer;
  if (verdict == search::Verdict::win) answer.verdict = Answer::Verdict::win;
  if (verdict == search::Verdict::loss) answer.verdict = Answer::Verdict::loss;
  if (stop != Stop::none) answer.reason = to_string(stop);
  return answer;
}

}  // namespace seize::api
