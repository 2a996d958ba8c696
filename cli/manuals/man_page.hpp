// The man page, made from the option table.
#pragma once

#include <string>

namespace seize::cli {

// seize(1), in roff.
[[nodiscard]] std::string man_page();

}  // namespace seize::cli
