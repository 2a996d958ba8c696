// The plan file, version 1 (docs/formats.md).
#pragma once

#include <string>

#include "engine/rules/plan.hpp"
#include "support/line_reader.hpp"
#include "support/output_file.hpp"

namespace seize {

// Sends the plan to `sink` until the file ends or the sink is done. A malformed line or an unknown
// name throws InputError; whether an action is legal is for the sink to judge.
void read_plan(LineReader& input, const Stage& stage, PlanSink& sink);
// Plans are streamed, so there is no limit on their length.
[[nodiscard]] LineReader open_plan(const std::string& path);

// "Lord 5 1 attack Archer"
[[nodiscard]] std::string format_action(const Stage& stage, const Action& action);
// The text of a plan file.
[[nodiscard]] std::string format_plan(const Stage& stage, const PlanSource& plan);

class PlanWriter final : public PlanSink {
 public:
  using Write = std::function<void(std::string_view)>;

  // Writes the header at once. The caller commits the file.
  PlanWriter(const Stage& stage, Write write);
  PlanWriter(const Stage& stage, OutputFile& file);
  void begin_round() override;
  void add(const Action& action) override;

 private:
  const Stage& stage_;
  Write write_;
  Rounds round_ = 0;
};

}  // namespace seize
