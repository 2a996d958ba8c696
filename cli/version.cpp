#include "cli/version.hpp"

namespace seize::cli {

std::string_view version() { return SEIZE_VERSION; }

std::string version_report() { return "seize " + std::string(version()) + '\n'; }

}  // namespace seize::cli
