// report.html: one page with no script, which loads nothing.
#pragma once

#include <string>

#include "cli/experiments/sweep/findings.hpp"

namespace seize::cli {

[[nodiscard]] std::string format_report(const Sweep& sweep, const Findings& findings);

}  // namespace seize::cli
