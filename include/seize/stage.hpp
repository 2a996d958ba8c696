// Deciding a Fire Emblem stage, as `seize solve` does. A malformed stage throws BadInput.
#pragma once

#include <string>

#include "seize/common.hpp"

namespace seize {
inline namespace v1 {

struct StageAnswer : Answer {
  // Of a win, the text of a plan file. The reference rules have replayed it.
  std::string plan;
};

// Query::rounds, if given, takes the place of the stage's own limit.
[[nodiscard]] StageAnswer solve_file(const std::string& path, const Query& query = {},
                                     const Resources& resources = {});
[[nodiscard]] StageAnswer solve_text(const std::string& stage_text, const Query& query = {},
                                     const Resources& resources = {});

}  // namespace v1
}  // namespace seize
