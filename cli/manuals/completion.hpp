// Shell completion scripts, made from the option table.
#pragma once

#include <string>

namespace seize::cli {

[[nodiscard]] std::string bash_completion();
[[nodiscard]] std::string zsh_completion();

}  // namespace seize::cli
