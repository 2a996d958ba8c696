#include "engine/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/certificate_options.hpp"
#include "cli/common_options.hpp"
#include "cli/console.hpp"
#include "cli/question.hpp"
#include "cli/ranks.hpp"
#include "cli/search_run.hpp"
#include "engine/rules/plan_file.hpp"
#include "support/ceiling.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace seize::cli {
namespace {

std::vector<Option> with_off_switches(std::vector<Option> options) {
  for (const auto& info : pruning::all_techniques) {
    options.push_back({off_switch(info), "", "do not " + std::string(info.purpose)});
  }
  return options;
}

pruning::Settings read_off_switches(const Arguments& arguments) {
  pruning::Settings settings;
  for (const auto& info : pruning::all_techniques) {
    if (arguments.has(off_switch(info))) settings.off = settings.off.with(info.technique);
  }
  return settings;
}

// Empty if no technique did anything.
std::string pruning_line(const pruning::Counters& counters, std::string_view lead) {
  std::string line;
  for (const auto& info : pruning::all_techniques) {
    if (counters[info.technique] == 0) continue;
    line += fmt::format("{}{} {}", line.empty() ? "" : "; ", info.name,
                        format_count(counters[info.technique]));
  }
  return line.empty() ? line : fmt::format("{}pruning: {}\n", lead, line);
}

std::string loss_cause(const Solution& solution) {
  if (!solution.why_lost.empty()) return solution.why_lost;
  return fmt::format("the search was exhausted after {}", counted(solution.states, "state"));
}

Json solution_json(const Stage& stage, const Solution& solution) {
  const bool won = solution.verdict == Verdict::win;
  Json report{{"verdict", to_string(solution.verdict)},
              {"rounds", won ? Json(solution.rounds) : Json()},
              {"optimal", solution.optimal},
              {"states", solution.states},
              {"seconds", solution.seconds},
              {"serial_seconds", solution.serial_seconds},
              {"replay_seconds", solution.replay_seconds},
              {"total_seconds", command_budget().elapsed_seconds()},
              {"method", solution.method},
              {"sat_conflicts", solution.sat_conflicts},
              {"sat_seconds", solution.sat_seconds}};
  if (solution.stop != Stop::none) report["reason"] = to_string(solution.stop);
  if (solution.verdict == Verdict::unknown || (won && !solution.optimal)) {
    report["no_win_within"] = solution.no_win_within;
  }
  if (won) {
    report["lost_units"] = Json::array();
    for (const UnitId id : solution.lost_units)
      report["lost_units"].push_back(stage.units[id].name);
  }
  if (solution.verdict == Verdict::loss) {
    report["why"] = loss_cause(solution);
    report["culprits"] = Json::array();
    for (const UnitId id : solution.culprits) report["culprits"].push_back(stage.units[id].name);
  }
  for (const auto& info : pruning::all_techniques) {
    if (info.has_counter)
      report["pruning"][std::string(info.name)] = solution.counters[info.technique];
  }
  return report;
}

std::string solution_headline(const Stage& stage, const Solution& solution) {
  const std::string bound = "no win within " + counted(solution.no_win_within, "round");
  if (solution.verdict == Verdict::unknown) {
    return fmt::format("unknown: {}; {}", describe(solution.stop), bound);
  }
  if (solution.verdict == Verdict::loss) {
    return "loss: no plan wins" +
           (stage.rounds ? " within " + counted(*stage.rounds, "round") : "") +
           (stage.keep ? " and keeps " + quote(stage.keep->text()) : "") + "; " +
           loss_cause(solution);
  }
  const std::string win = "win in " + counted(solution.rounds, "round");
  if (solution.optimal) return win + ", the fewest possible";
  if (solution.stop != Stop::none)
    return fmt::format("{}; {}; {}", win, describe(solution.stop), bound);
  return win + "; --optimal looks for the fewest";
}

// Empty if the plan loses no unit.
std::string losses_line(const Stage& stage, const Solution& solution, std::string_view lead) {
  constexpr std::size_t most_named = 8;
  const std::vector<UnitId>& lost = solution.lost_units;
  if (solution.verdict != Verdict::win || lost.empty()) return "";
  std::string line = fmt::format("{}the plan loses", lead);
  for (std::size_t index = 0; index < std::min(lost.size(), most_named); ++index) {
    line += (index == 0 ? " " : ", ") + quote(stage.units[lost[index]].name);
  }
  if (lost.size() > most_named) line += " and " + format_count(lost.size() - most_named) + " more";
  return line + (stage.keep ? "\n" : "; --keep 'players alive' asks for one that loses nobody\n");
}

// A short plan is shown, a line a round.
std::string plan_preview(const Stage& stage, const Solution& solution) {
  constexpr Rounds longest_shown = 20;
  if (solution.rounds > longest_shown) return "(--plan FILE writes the plan)\n";
  Plan plan;
  solution.plan(plan);
  std::string text;
  for (Rounds round = 0; round < plan.rounds(); ++round) {
    std::string actions;
    for (const Action& action : plan.round(round)) {
      actions += (actions.empty() ? "" : "; ") + format_action(stage, action);
    }
    text += fmt::format("  round {}: {}\n", round + 1, actions.empty() ? "wait" : actions);
  }
  return text;
}

Exit solution_exit(const Solution& solution, bool sat_codes) {
  const Verdict verdict = solution.verdict;
  const bool is_open = verdict == Verdict::unknown || solution.stop == Stop::interrupted;
  if (!sat_codes) return is_open ? Exit::undecided : Exit::answered;
  if (verdict == Verdict::unknown) return Exit::answered;
  return verdict == Verdict::win ? Exit::sat_win : Exit::sat_loss;
}

void print_solution(const Arguments& arguments, const SearchRun& run, const Stage& stage,
                    const Solution& solution, const Certification* certification = nullptr) {
  const ceiling::Overdraft overdraft;
  const unsigned threads = run.budget().threads();
  const bool plan_file = arguments.has("--plan");
  if (arguments.has("--json")) {
    Json report = solution_json(stage, solution);
    if (certification != nullptr) certification->add_keys(report);
    print_json(run.annotated(std::move(report)));
  } else {
    // After a file on standard output the rest is a comment, so that the whole is such a file.
    const auto is_piped = [&](const char* name) {
      return arguments.has(name) && arguments.text(name) == "-";
    };
    const std::string_view lead = is_piped("--plan") || is_piped("--certificate") ? "; " : "";
    const bool previews = solution.verdict == Verdict::win && !plan_file && lead.empty();
    print(fmt::format(
        "{0}{1}\n{2}{0}{3} ({4})\n{5}", lead, solution_headline(stage, solution),
        (previews ? plan_preview(stage, solution) : "") + losses_line(stage, solution, lead),
        describe_effort(solution.states, solution.seconds, threads), solution.method,
        pruning_line(solution.counters, lead)));
  }
}

Exit run_solve(const Arguments& arguments) {
  const auto run = SearchRun::start(arguments);
  on_stop([&arguments, run](Stop stop) {
    Solution cut_off{.stop = stop, .method = run->budget().activity().phase.load()};
    cut_off.no_win_within = run->progress().depth;
    cut_off.states = run->progress().states;
    cut_off.seconds = cut_off.serial_seconds = run->budget().elapsed_seconds();
    print_solution(arguments, *run, Stage(), cut_off);
  });
  Stage stage = read_stage_operand(arguments);
  ask_question(arguments, stage);
  std::optional<OutputFile> plan_file;
  if (arguments.has("--plan") && !is_follower()) plan_file.emplace(arguments.text("--plan"));
  Certification certification(arguments);

  run->begin(stage);
  Solution solution = solve(stage,
                            {.optimal = arguments.has("--optimal"),
                             .plain = arguments.has("--plain"),
                             .plan_file = plan_file ? &*plan_file : nullptr,
                             .plan_in_blocks = arguments.has("--blocks"),
                             .search = run->options(),
                             .pruning = read_off_switches(arguments)},
                            run->budget());
  solution.serial_seconds = std::max(solution.seconds - Team::parallel_seconds(), 0.0);
  run->finish();
  if (certification.is_asked_for()) {
    // The verdict stands even if the watchdog must end the work on its certificate.
    on_stop([&arguments, run, report = solution_json(stage, solution),
             headline = solution_headline(stage, solution)](Stop stop) mutable {
      report.update({{"certificate_bytes", nullptr}, {"reason", to_string(stop)}});
      inform(fmt::format("no certificate was made: {}", describe(stop)));
      arguments.has("--json") ? print_json(run->annotated(report)) : print(headline + '\n');
    });
    certification.make(stage, solution, run->budget());
  }
  print_solution(arguments, *run, stage, solution, &certification);
  if (certification.has_failed()) return Exit::undecided;
  return solution_exit(solution, arguments.has("--sat-exit-codes"));
}

const Registration solve_command({
    .name = "solve",
    .topic = Topic::stages,
    .summary = "Decide whether a stage can be won, and how",
    .details =
        "The verdict is win, with a plan that the reference rules have replayed; loss, which "
        "is a proof; or unknown, when a limit or Ctrl-C ends the search.",
    .options = with_off_switches(search_options({
        {"--optimal", "", "find a plan with the fewest rounds possible"},
        goal_option(),
        keep_option(),
        written_option("--plan", "write the winning plan"),
        blocks_option(),
        certificate_option(),
        certify_option(),
        {"--sat-exit-codes", "", "exit with 10 for a win, 20 for a loss and 0 for unknown"},
    })),
    .examples = {"seize solve examples/first.stage --optimal --plan first.plan",
                 "seize solve examples/first.stage --rounds 1 --json"},
    .run = run_solve,
});

}  // namespace
}  // namespace seize::cli
