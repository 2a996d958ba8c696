#include "knapsack/planners/folder/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/text.hpp"

namespace seize::planners {

char code_name(CodeSet codes) {
  const int lowest = std::countr_zero(codes);
  return lowest == letter_count ? '*' : static_cast<char>('A' + lowest);
}

std::string code_names(CodeSet codes) {
  std::string names;
  for (; codes != 0; codes &= codes - 1) names += code_name(codes);
  return names;
}

FolderRules::FolderRules(Game game) : game(game) {
  if (game == Game::article) return;
  size = 30;
  if (game == Game::bn4) class_limits[dark_chip] = 0;
  if (game == Game::bn5) class_limits[dark_chip] = 3;
}

int FolderRules::copies_of(const Chip& chip) const {
  if (copies) return *copies;
  if (game == Game::article) return 3;
  // Five copies under 20 MB, and one fewer for each 10 MB more.
  if (game == Game::bn6)
    return static_cast<int>(std::clamp<std::int64_t>(6 - chip.megabytes / 10, 1, 5));
  return chip.chip_class == standard_chip ? 4 : 1;
}

bool is_legal(const ChipTable& table, const FolderRules& rules, const Folder& folder) {
  std::vector<int> copies(table.chips.size());
  std::array<int, 4> in_class{};
  int size = 0;
  Wide value = 0;
  for (const FolderEntry& entry : folder.entries) {
    const ChipOffer& offer = table.offers[entry.offer];
    const Chip& chip = table.chips[offer.chip];
    copies[offer.chip] += entry.count;
    in_class[chip.chip_class] += entry.count;
    size += entry.count;
    value += Wide{offer.value} * entry.count;
    if ((entry.code & offer.codes & (folder.letters | wildcard)) == 0 ||
        copies[offer.chip] > rules.copies_of(chip) ||
        in_class[chip.chip_class] > rules.class_limits[chip.chip_class]) {
      return false;
    }
  }
  return size == rules.size && std::popcount(folder.letters) <= rules.codes &&
         value == folder.value.units;
}

IntegerProgram folder_program(const ChipTable& table, const FolderRules& rules) {
  IntegerProgram program{.title = "The most valuable chip folder",
                         .maximise = true,
                         .objective_denominator = power_of_ten(table.value_places)};
  Terms letters;
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    letters.push_back(
        {program.add_variable(fmt::format("y_{}", letter), "whether the code is used", 1), 1});
  }
  Terms all;
  std::vector<Terms> by_chip(table.chips.size());
  std::array<Terms, 4> by_class;
  for (std::size_t row = 0; row < table.offers.size(); ++row) {
    const ChipOffer& offer = table.offers[row];
    const Chip& chip = table.chips[offer.chip];
    for (const char code : code_names(offer.codes)) {
      const std::string name =
          fmt::format("x_{}_{}", row + 1, code == '*' ? "any" : std::string(1, code));
      const int count = program.add_variable(name, fmt::format("copies of {} {}", chip.name, code));
      program.objective.push_back({count, offer.value});
      for (Terms* sum : {&all, &by_chip[offer.chip], &by_class[chip.chip_class]})
        sum->push_back({count, 1});
      if (code == '*') continue;
      program.require("code_" + name, {{count, 1}, {code - 'A', -rules.copies_of(chip)}},
                      Relation::at_most, 0);
    }
  }
  program.require("size", std::move(all), Relation::equal, rules.size);
  program.require("codes", std::move(letters), Relation::at_most, rules.codes);
  for (std::size_t chip = 0; chip < by_chip.size(); ++chip) {
    program.require(fmt::format("copies_{}", chip + 1), by_chip[chip], Relation::at_most,
                    rules.copies_of(table.chips[chip]));
  }
  for (const ChipClass limited : {mega_chip, giga_chip, dark_chip}) {
    program.require(std::string(chip_class_names[limited]), by_class[limited], Relation::at_most,
                    rules.class_limits[limited]);
  }
  return program;
}

std::string folder_report(const ChipTable& table, const Folder& folder,
                          std::string_view value_name) {
  std::size_t width = 4;
  int size = 0;
  for (const FolderEntry& entry : folder.entries) {
    width = std::max(width, table.chips[table.offers[entry.offer].chip].name.size());
    size += entry.count;
  }
  const std::string letters = code_names(folder.letters);
  std::string text = fmt::format(
      "{} {} from {}, in {}\n\n", value_name, to_text(folder.value), counted(size, "chip"),
      letters.empty()
          ? "code * alone"
          : fmt::format("code{} {}", letters.size() > 1 ? "s" : "", fmt::join(letters, ", ")));
  constexpr std::string_view layout = "  {:>6}  {:<{}}  {:<4}  {:<8}  {:>6}\n";
  text += fmt::format(layout, "copies", "chip", width, "code", "class", "each");
  for (const FolderEntry& entry : folder.entries) {
    const ChipOffer& offer = table.offers[entry.offer];
    const Chip& chip = table.chips[offer.chip];
    text += fmt::format(layout, entry.count, chip.name, width, code_name(entry.code),
                        chip_class_names[chip.chip_class],
                        to_text(Decimal{offer.value, table.value_places}));
  }
  return text;
}

}  // namespace seize::planners
