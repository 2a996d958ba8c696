#include "cli/experiments/recipe.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "cli/parser.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::cli {
namespace {

bool is_regular_file(const std::string& path) {
  struct stat facts {};
  return stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode);
}

Invocation parse_job_command(const Words& words) {
  Invocation invocation = parse_command_line(words);
  if (invocation.command == nullptr || invocation.wants_help) {
    throw UserError("a job must be a command, not a request for help");
  }
  return invocation;
}

// Adds an option that the command takes and the line does not give.
void supply(Words& words, const Invocation& invocation, const Words& option) {
  if (std::ranges::count(invocation.command->options, option[0], &Option::name) == 0) return;
  if (invocation.arguments.has(option[0])) return;
  const auto after_name = words.begin() + split_words(invocation.command->name).size();
  words.insert(after_name, option.begin(), option.end());
}

void supply_limits(Words& words, const Invocation& invocation, const Limits& limits) {
  supply(words, invocation, {"--threads", std::to_string(limits.threads)});
  supply(words, invocation, {"--memory", std::to_string(limits.memory_bytes)});
  if (limits.seconds)
    supply(words, invocation, {"--time-limit", fmt::format("{}", *limits.seconds)});
}

Limits limits_of(const Arguments& arguments, const JobDefaults& defaults) {
  Limits limits{.threads = defaults.threads, .seconds = defaults.seconds};
  if (arguments.has("--threads"))
    limits.threads = arguments.integer("--threads", 1, max_job_threads);
  if (arguments.has("--time-limit")) limits.seconds = arguments.seconds("--time-limit");
  const unsigned shares =
      std::clamp(limits.threads * defaults.shares / defaults.cpus, 1U, defaults.shares);
  limits.memory_bytes = arguments.has("--memory")
                            ? arguments.bytes("--memory")
                            : defaults.memory_bytes.value_or(shares * defaults.share_bytes);
  return limits;
}

void note_operands(Recipe& recipe, const Invocation& invocation) {
  for (const Option& option : invocation.command->options) {
    if (!option.is_operand()) continue;
    for (const std::string& word : invocation.arguments.all(option.name)) {
      recipe.operands.push_back(word);
    }
  }
}

void note_options(Recipe& recipe, const Invocation& invocation) {
  for (const Option& option : invocation.command->options) {
    if (option.is_operand() || option.name == "--json" || option.name == "--quiet") continue;
    if (!invocation.arguments.has(option.name) && option.fallback.empty()) continue;
    recipe.options.emplace_back(option.name.substr(2),
                                option.is_flag() ? "true" : invocation.arguments.text(option.name));
  }
}

void find_stage(Recipe& recipe, const std::string& path) {
  if (path != "-") recipe.input = path;
  if (const std::string_view kind = formula_kind(path); !kind.empty() && recipe.maker.empty()) {
    recipe.maker = {"reduce", std::string(kind), path, "-o", "-"};
    *std::ranges::find(recipe.command, path) = "-";
    recipe.stage = "-";
  } else if (path == "-" || is_regular_file(path)) {
    recipe.stage = path;
  }
}

void fill_in(Recipe& recipe, const JobDefaults& defaults) {
  const Invocation given = parse_job_command(recipe.command);
  recipe.command_name = given.command->name;
  recipe.limits = limits_of(given.arguments, defaults);
  if (given.arguments.has("STAGE")) find_stage(recipe, given.arguments.text("STAGE"));
  supply_limits(recipe.command, given, recipe.limits);
  supply(recipe.command, given, {"--json"});
  supply(recipe.command, given, {"--quiet"});

  const Invocation complete = parse_job_command(recipe.command);
  note_operands(recipe, complete);
  note_options(recipe, complete);
  if (recipe.maker.empty()) return;
  const Invocation maker = parse_job_command(recipe.maker);
  supply_limits(recipe.maker, maker, recipe.limits);
  note_operands(recipe, maker);
}

}  // namespace

Recipe prepare(const Job& job, const JobDefaults& defaults) {
  Recipe recipe{.maker = job.maker, .command = job.command, .limits = {.memory_bytes = 0}};
  try {
    fill_in(recipe, defaults);
  } catch (const UserError& error) {
    recipe.fault = error.what();
  }
  return recipe;
}

std::string hash_inputs(const Recipe& recipe) {
  std::string hashes;
  std::string block(1 << 16, '\0');
  for (const std::string& path : recipe.operands) {
    if (!is_regular_file(path)) continue;
    std::ifstream file(path, std::ios::binary);
    while (file.read(block.data(), block.size()).gcount() > 0) {
      hashes += hash_text(std::string_view(block).substr(0, file.gcount()));
    }
  }
  return hash_text(hashes);
}

}  // namespace seize::cli
