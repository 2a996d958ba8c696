// A table of chips, with the columns name, codes, class and the one to maximise.
#pragma once

#include <string>

#include "knapsack/planners/folder/folder.hpp"
#include "support/line_reader.hpp"

namespace seize::planners {

// Also needs the column mb if the rules do. Faults throw InputError.
ChipTable read_chips(LineReader& input, const std::string& value_column, const FolderRules& rules);

}  // namespace seize::planners
