#include "cli/help.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace seize::cli {
namespace {

// Continues `line` with the words of `text`, wrapped and indented.
std::string wrapped(std::string line, std::string_view text, std::size_t indent) {
  constexpr std::size_t width = 96;
  std::string result;
  for (const std::string_view word : split_words(text)) {
    if (line.size() > indent && line.size() + 1 + word.size() > width) {
      result += line + '\n';
      line.clear();
    }
    line.resize(line.size() <= indent ? indent : line.size() + 1, ' ');
    line += word;
  }
  return result + line + '\n';
}

std::string help_row(const std::string& left, std::string_view right, std::size_t indent) {
  if (left.size() + 4 > indent) return "  " + left + '\n' + wrapped("", right, indent);
  return wrapped("  " + left, right, indent);
}

}  // namespace

std::string synopsis(const Command& command) {
  std::string text = "seize " + command.name;
  for (const Option& option : command.options) {
    if (option.is_operand()) {
      const std::string name = option.name + (option.repeats ? "..." : "");
      text += option.required ? " " + name : " [" + name + "]";
    } else if (option.required) {
      text +=
          fmt::format(" {} {}", option.letter != 0 ? std::string{'-', option.letter} : option.name,
                      option.value);
    }
  }
  return text + " [options]";
}

std::string label(const Option& option) {
  return (option.letter != 0 ? fmt::format("-{}, ", option.letter) : "") + option.name +
         (option.value.empty() ? "" : " " + option.value);
}

std::string description(const Option& option) {
  std::string text = option.help;
  if (!option.choices.empty()) text += fmt::format(" [{}]", fmt::join(option.choices, ", "));
  if (!option.fallback.empty()) text += fmt::format(" (default: {})", option.fallback);
  return text;
}

std::string program_help() {
  std::string text =
      "Seize decides Fire Emblem stages exactly, on all cores.\n\n"
      "Usage: seize COMMAND [arguments]\n"
      "       seize COMMAND --help\n"
      "       seize --version\n";
  std::optional<Topic> topic;
  for (const Command& command : commands()) {
    if (topic != command.topic) text += fmt::format("\n{}:\n", heading(command.topic));
    topic = command.topic;
    text += help_row(command.name, command.summary, 20);
  }
  return text +
         "\nExit status: 0 answered (win or loss), 1 a check failed, 2 bad input or usage,\n"
         "3 undecided within the limits or interrupted.\n";
}

std::string command_help(const Command& command) {
  std::string text = "Usage: " + synopsis(command) + "\n\n" + command.summary + "\n\n";
  if (!command.details.empty()) text += wrapped("", command.details, 0) + '\n';
  for (const Option& option : command.options) {
    text += help_row(label(option), description(option), 26);
  }
  if (!command.examples.empty()) text += "\nExamples:\n";
  for (const std::string& example : command.examples) text += "  " + example + '\n';
  return text;
}

}  // namespace seize::cli
