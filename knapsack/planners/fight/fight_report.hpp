// A fight's answers as text for a player.
#pragma once

#include <optional>
#include <string>

#include "knapsack/planners/fight/fight_program.hpp"

namespace seize::planners {

std::string schedule_report(const Fight& fight, const std::optional<Schedule>& schedule);
std::string article_report(const std::optional<ArticleSolution>& solution);

}  // namespace seize::planners
