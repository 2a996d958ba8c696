// The text of --help, made from the option table.
#pragma once

#include <string>

#include "cli/command.hpp"

namespace seize::cli {

[[nodiscard]] std::string program_help();
[[nodiscard]] std::string command_help(const Command& command);

// "seize solve STAGE [options]"
[[nodiscard]] std::string synopsis(const Command& command);
// "-o, --output FILE"
[[nodiscard]] std::string label(const Option& option);
// The option's help, with its choices and default.
[[nodiscard]] std::string description(const Option& option);

}  // namespace seize::cli
