#include "cli/console.hpp"

#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

#include "support/output_file.hpp"

namespace seize::cli {
namespace {

bool is_console_muted = false;

}  // namespace

void mute_console() { is_console_muted = true; }

void print(std::string_view text) {
  if (!is_console_muted) write_file("-", text);
}

void print_json(const Json& value) {
  print(value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void warn(std::string_view message) {
  if (!is_console_muted) inform("warning: " + std::string(message));
}

void inform(std::string_view message) {
  const std::string line = "seize: " + std::string(message) + '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace seize::cli
