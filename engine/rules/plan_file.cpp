#include "engine/rules/plan_file.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <unordered_map>

#include "engine/rules/statements.hpp"
#include "support/text.hpp"

namespace seize {
namespace {

class PlanReader {
 public:
  PlanReader(LineReader& input, const Stage& stage) : input_(input), stage_(stage) {
    for (UnitId id = 0; id < stage.unit_count(); ++id) units_.emplace(stage.units[id].name, id);
  }

  void read(PlanSink& sink) {
    read_header(input_, "plan");
    while (!sink.done()) {
      const auto statement = next_statement(input_);
      if (!statement) return;
      std::string_view rest = *statement;
      const std::string_view first = take_word(rest);
      if (opens_round(first, rest)) {
        read_round(rest);
        sink.begin_round();
      } else {
        sink.add(read_action(first, rest));
      }
    }
  }

 private:
  // A unit may be named "round"; its actions have more words than a round's line.
  [[nodiscard]] bool opens_round(std::string_view first, std::string_view rest) const {
    return equals_ignoring_case(first, "round") &&
           !(units_.contains(first) && split_words(rest).size() > 1);
  }

  void read_round(std::string_view rest) {
    constexpr auto most = std::numeric_limits<std::int64_t>::max();
    const auto number = read_number(input_, take_word(rest), "the round's number", 1, most);
    expect_line_end(input_, rest);
    if (number != ++round_) {
      input_.fail(fmt::format("expected round {}, not {}: rounds count up from 1 without gaps",
                              round_, number));
    }
  }

  Action read_action(std::string_view name, std::string_view rest) {
    Action action{.unit = find_unit(name)};
    if (round_ == 0) input_.fail("an action comes before 'round 1'");
    action.to.x = static_cast<int>(read_number(input_, take_word(rest), "X", -max_side, max_side));
    action.to.y = static_cast<int>(read_number(input_, take_word(rest), "Y", -max_side, max_side));
    const std::string_view verb = take_word(rest);
    if (verb.empty()) return action;
    constexpr std::array<std::string_view, 2> verbs{"attack", "heal"};
    if (equals_ignoring_case(verb, verbs[0])) {
      action.deed = Deed::attack;
    } else if (equals_ignoring_case(verb, verbs[1])) {
      action.deed = Deed::heal;
    } else {
      input_.fail("expected 'attack' or 'heal', not " + quote(verb) + suggestion(verb, verbs));
    }
    action.target = find_unit(take_word(rest));
    expect_line_end(input_, rest);
    return action;
  }

  // A name in other letter case is taken if only one unit has it.
  UnitId find_unit(std::string_view name) {
    if (name.empty()) input_.fail("the target's name is missing");
    if (const auto found = units_.find(name); found != units_.end()) return found->second;
    if (lower_case_units_.empty()) {
      for (const auto& [exact, id] : units_) {
        const auto [entry, is_first] = lower_case_units_.emplace(to_lower(exact), id);
        if (!is_first) entry->second = no_unit;
      }
    }
    const auto found = lower_case_units_.find(to_lower(name));
    if (found != lower_case_units_.end() && found->second != no_unit) return found->second;
    std::vector<std::string_view> known{"round"};
    for (const Unit& unit : stage_.units) known.emplace_back(unit.name);
    input_.fail("the stage has no unit named " + quote(name) + suggestion(name, known));
  }

  LineReader& input_;
  const Stage& stage_;
  std::unordered_map<std::string_view, UnitId> units_;
  std::unordered_map<std::string, UnitId> lower_case_units_;
  std::int64_t round_ = 0;
};

}  // namespace

void read_plan(LineReader& input, const Stage& stage, PlanSink& sink) {
  PlanReader(input, stage).read(sink);
}

LineReader open_plan(const std::string& path) {
  return LineReader::open(path, {.total_bytes = std::numeric_limits<std::uint64_t>::max()});
}

std::string format_action(const Stage& stage, const Action& action) {
  std::string text =
      fmt::format("{} {} {}", stage.units[action.unit].name, action.to.x, action.to.y);
  if (action.deed == Deed::none) return text;
  text += action.deed == Deed::attack ? " attack " : " heal ";
  return text + stage.units[action.target].name;
}

std::string format_plan(const Stage& stage, const PlanSource& plan) {
  std::string text;
  PlanWriter writer(stage, [&](std::string_view piece) { text += piece; });
  plan(writer);
  return text;
}

PlanWriter::PlanWriter(const Stage& stage, Write write) : stage_(stage), write_(std::move(write)) {
  write_("plan 1\n");
}

PlanWriter::PlanWriter(const Stage& stage, OutputFile& file)
    : PlanWriter(stage, [&file](std::string_view piece) { file.write(piece); }) {}

void PlanWriter::begin_round() { write_(fmt::format("round {}\n", ++round_)); }

void PlanWriter::add(const Action& action) {
  write_(format_action(stage_, action));
  write_("\n");
}

}  // namespace seize
