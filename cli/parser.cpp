#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <ranges>

#include "support/error.hpp"
#include "support/text.hpp"

namespace seize::cli {
namespace {

bool asks_for_help(std::string_view word) { return word == "--help" || word == "-h"; }

// Takes the command's one or two words off the front.
const Command& take_command(std::span<const std::string>& words) {
  const std::string one = words[0];
  const std::string two = words.size() > 1 ? one + " " + words[1] : one;
  std::vector<std::string_view> known;
  std::vector<std::string_view> family;
  for (const Command& command : commands()) {
    if (command.name == one || command.name == two) {
      words = words.subspan(command.name == one ? 1 : 2);
      return command;
    }
    (command.name.starts_with(one + " ") ? family : known).emplace_back(command.name);
  }
  if (!family.empty()) {
    throw UserError(fmt::format("expected '{}'{}", fmt::join(family, "' or '"),
                                words.size() > 1 ? suggestion(two, family) : ""));
  }
  throw UserError("unknown command " + quote(one) + suggestion(one, known) +
                  "; 'seize --help' lists them");
}

// CLI11 only sorts the words. Values stay text, since its numbers take -1 as 2^64 - 1 and 010 as 8.
CLI::Option* declare(CLI::App& app, const Option& option) {
  std::string names = option.name;
  if (option.letter != 0) names += fmt::format(",-{}", option.letter);
  if (option.is_flag()) return app.add_flag(names)->disable_flag_override();
  CLI::Option* declared = app.add_option(names)->required(option.required);
  if (option.is_operand() && option.repeats) return declared->expected(1, -1)->allow_extra_args();
  return declared->take_all()->expected(1)->multi_option_policy(
      option.is_operand() ? CLI::MultiOptionPolicy::Throw : CLI::MultiOptionPolicy::TakeAll);
}

void reject_extras(const Command& command, const std::vector<std::string>& extras) {
  for (const std::string& extra : extras) {
    if (extra == "--") continue;
    if (extra.size() < 2 || !extra.starts_with('-')) {
      throw UserError("unexpected argument " + quote(extra));
    }
    const auto names = command.options | std::views::transform(&Option::name);
    const std::vector<std::string_view> known(names.begin(), names.end());
    const std::string name = extra.substr(0, extra.find('='));
    throw UserError("unknown option " + quote(name) + suggestion(name, known));
  }
}

std::string chosen(const Option& option, const std::string& value) {
  for (const std::string& choice : option.choices) {
    if (equals_ignoring_case(choice, value)) return choice;
  }
  const std::vector<std::string_view> known(option.choices.begin(), option.choices.end());
  throw UserError(fmt::format("{} must be one of {}, not {}{}", option.name, fmt::join(known, ", "),
                              quote(value), suggestion(value, known)));
}

// Options that take a FILE name outputs, or inputs that an output must not replace.
void reject_same_file(const Command& command, const Arguments::Values& given) {
  std::map<std::filesystem::path, const Option*> named;
  for (const Option& option : command.options) {
    const bool is_file = option.value == "FILE" || (option.is_operand() && option.choices.empty());
    const auto found = given.find(option.name);
    if (!is_file || found == given.end()) continue;
    std::string name = found->second.back();
    if (name == "-" && !option.is_operand() && !option.is_input) continue;
    if (name == "-") name = "/dev/stdin";
    std::error_code error;
    const auto path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(name, error), error);
    if (error) continue;
    const bool exists = std::filesystem::exists(path, error);
    if (exists ? !std::filesystem::is_regular_file(path, error) : option.is_operand()) continue;
    const auto [earlier, is_new] = named.emplace(path, &option);
    if (!is_new && !(option.is_operand() && earlier->second->is_operand())) {
      throw UserError(
          fmt::format("{} and {} name the same file", earlier->second->name, option.name));
    }
  }
}

void reject_shared_output(const Command& command, const Arguments::Values& given) {
  std::vector<std::string_view> writers;
  for (const Option& option : command.options) {
    const auto found = given.find(option.name);
    if (found == given.end()) continue;
    const bool is_output = option.value == "FILE" && !option.is_input;
    if (option.name == "--json" || (is_output && found->second.back() == "-")) {
      writers.push_back(option.name);
    }
  }
  if (writers.size() > 1) {
    throw UserError(
        fmt::format("{} and {} cannot both write to standard output", writers[0], writers[1]));
  }
}

Arguments parse_arguments(const Command& command, std::span<const std::string> words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(declare(app, option));
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    reject_extras(command, app.remaining());
    throw UserError(error.what());
  }
  reject_extras(command, app.remaining());

  Arguments::Values given;
  Arguments::Values fallbacks;
  for (std::size_t index = 0; index < declared.size(); ++index) {
    const Option& option = command.options[index];
    if (!option.fallback.empty()) fallbacks[option.name] = {option.fallback};
    for (const std::string& value : declared[index]->results()) {
      given[option.name].push_back(option.choices.empty() ? value : chosen(option, value));
    }
  }
  reject_same_file(command, given);
  reject_shared_output(command, given);
  return {std::move(given), std::move(fallbacks)};
}

}  // namespace

Invocation parse_command_line(std::span<const std::string> words) {
  bool wants_help =
      std::ranges::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help);
  if (!words.empty() && words[0] == "help") {
    wants_help = true;
    words = words.subspan(1);
  }
  if (words.empty() || asks_for_help(words[0])) return {.wants_help = wants_help};
  const auto is_family = [&](const Command& c) { return c.name.starts_with(words[0] + " "); };
  if (wants_help && (words.size() == 1 || asks_for_help(words[1])) &&
      std::ranges::any_of(commands(), is_family)) {
    return {.wants_help = true};
  }
  const Command& command = take_command(words);
  if (wants_help) return {.command = &command, .wants_help = true};
  try {
    return {.command = &command, .arguments = parse_arguments(command, words)};
  } catch (const UserError& error) {
    throw UserError(fmt::format("{}; see 'seize {} --help'", error.what(), command.name));
  }
}

}  // namespace seize::cli
