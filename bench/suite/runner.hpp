// Runs one case in any build.
#pragma once

#include <string>

#include "bench/suite/cases.hpp"
#include "cli/console.hpp"

namespace seize::bench {

// A build is a build directory, or just a seize program. Does it have the case's program?
[[nodiscard]] bool can_run(const Case& timed, const std::string& build);

class Runner {
 public:
  // The stage is made once, by this build, so that every build is timed on the same one.
  Runner(Case timed, const std::string& build);

  // Makes one run. Throws std::runtime_error if the program fails.
  double time(const std::string& build);
  // What the last run printed, without its long lists.
  [[nodiscard]] cli::Json output() const;

 private:
  cli::Ending run(const std::string& build, cli::Words words, const cli::Descriptor& out);

  Case case_;
  cli::Descriptor stage_ = cli::Descriptor::in_memory();
  cli::Descriptor out_ = cli::Descriptor::in_memory();
  cli::Descriptor err_ = cli::Descriptor::in_memory();
};

}  // namespace seize::bench
