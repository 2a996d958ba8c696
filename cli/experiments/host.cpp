#include "cli/experiments/host.hpp"

#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>

#include "support/text.hpp"

namespace seize::cli {

std::string host_name() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

std::string cpu_model() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

}  // namespace seize::cli
