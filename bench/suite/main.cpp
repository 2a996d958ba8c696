// The benchmark suite (docs/benchmarks.md). scripts/bench builds it and what it measures.
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "bench/suite/comparison.hpp"
#include "bench/suite/runner.hpp"
#include "cli/common_options.hpp"
#include "cli/experiments/host.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace seize::bench {
namespace {

using cli::Arguments;
using cli::Exit;
using cli::Json;

bool lacks_program(const Case& timed, const Arguments& arguments) {
  for (const char* operand : {"BUILD", "NEW"}) {
    if (!arguments.has(operand) || can_run(timed, arguments.text(operand))) continue;
    cli::warn(fmt::format("{} is left out: {} has no {}", timed.name, arguments.text(operand),
                          timed.command[0]));
    return true;
  }
  return false;
}

std::vector<Case> select_cases(const Arguments& arguments) {
  std::vector<Case> cases = list_cases(arguments.has("--quick"));
  const auto matches = [](const Case& c, std::string_view pattern) {
    return fnmatch(fmt::format("{}*", trim(pattern)).c_str(), c.name.c_str(), 0) == 0;
  };
  const auto patterns = split(arguments.text("--cases"), ',');
  for (const std::string_view pattern : patterns) {
    if (trim(pattern).empty()) throw UserError("--cases needs names, such as stage/wide,table");
    if (std::ranges::any_of(cases, [&](const Case& c) { return matches(c, pattern); })) continue;
    throw UserError("no case starts with " + quote(pattern) + "; --list names them");
  }
  std::erase_if(cases, [&](const Case& c) {
    // A peer does not change from one build of ours to the next.
    return (arguments.has("NEW") && c.is_peer()) ||
           std::ranges::none_of(patterns, [&](auto pattern) { return matches(c, pattern); });
  });
  std::erase_if(cases, [&](const Case& c) { return lacks_program(c, arguments); });
  if (cases.empty()) throw UserError("none of these cases can be run");
  return cases;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Some programs time a peer themselves.
std::string printed_ratios(const Json& output) {
  std::string text;
  const Json& figures = output.contains("benchmarks") ? output["benchmarks"][0] : output;
  for (const auto& [key, value] : figures.items()) {
    if (key == "speedup" || key.starts_with("ratio_to_")) {
      text += fmt::format("  {} {:.1f}", key, value.get<double>());
    }
  }
  return text;
}

// This and compare_case add to the case's entry in the JSON, and give its line of text.
std::string measure_case(const Case& timed, const Arguments& arguments, const Json& earlier,
                         Json& entry) {
  const std::string& build = arguments.text("BUILD");
  Runner runner(timed, build);
  std::vector<double> seconds;
  std::vector<double> reported_seconds;
  for (auto left = timed.is_peer() ? 1 : arguments.integer("--runs", 1, 1000); left > 0; --left) {
    seconds.push_back(runner.time(build));
    reported_seconds.push_back(runner.output().value("seconds", seconds.back()));
  }
  const auto [least, most] = std::ranges::minmax(seconds);
  entry.update({{"seconds", median(seconds)},
                {"runs", seconds},
                {"reported_seconds", median(reported_seconds)},
                {"output", runner.output()}});
  std::string text = fmt::format("{:9.3g} s  ({:.3g} to {:.3g})", median(seconds), least, most);
  for (const Json& ours : earlier) {
    if (ours["name"] != timed.peer_of || !ours.contains("reported_seconds")) continue;
    const double ratio = median(reported_seconds) / ours["reported_seconds"].get<double>();
    entry.update({{"peer_of", timed.peer_of}, {"ratio", ratio}});
    text += fmt::format("  {:.1f}x the time of {}", ratio, timed.peer_of);
  }
  return text + printed_ratios(entry["output"]);
}

std::string compare_case(const Case& timed, const Arguments& arguments, const Protocol& protocol,
                         Json& entry) {
  const std::string& old_build = arguments.text("BUILD");
  const std::string& new_build = arguments.text("NEW");
  Runner runner(timed, old_build);
  // These first runs also warm the caches.
  const auto count_states = [&](const std::string& build) {
    runner.time(build);
    return runner.output().value("states", Json());
  };
  const Json old_states = count_states(old_build);
  const Json new_states = count_states(new_build);
  const Comparison result = compare([&] { return runner.time(old_build); },
                                    [&] { return runner.time(new_build); }, protocol);
  const auto [low, ratio, high] = result.ratio;
  entry.update({{"change", to_string(result.change)},
                {"ratio", ratio},
                {"low", low},
                {"high", high},
                {"old", {{"runs", result.old_seconds}, {"states", old_states}}},
                {"new", {{"runs", result.new_seconds}, {"states", new_states}}}});
  std::string text =
      fmt::format("{:9.3g} s -> {:9.3g} s  {:.3f} ({:.3f} to {:.3f})  {:2} pairs  {}",
                  median(result.old_seconds), median(result.new_seconds), ratio, low, high,
                  result.old_seconds.size(), to_string(result.change));
  if (old_states != new_states) {
    text += fmt::format("; states {} -> {}", old_states.dump(), new_states.dump());
  }
  return text;
}

int read_most_pairs(const Arguments& arguments) {
  if (arguments.has("--pairs")) return arguments.integer("--pairs", Protocol().least_pairs, 10'000);
  // Short runs are noisier, and cheap.
  return arguments.has("--quick") ? 200 : Protocol().most_pairs;
}

Exit run_suite(const Arguments& arguments) {
  const std::vector<Case> cases = select_cases(arguments);
  if (arguments.has("--list")) {
    for (const Case& listed : cases) cli::print(listed.name + '\n');
    return Exit::answered;
  }
  // The 1% chance of a false alarm is shared among the cases.
  const Protocol protocol{
      .tolerance = static_cast<double>(arguments.integer("--tolerance", 0, 100)) / 100,
      .confidence = 1 - 0.01 / static_cast<double>(cases.size()),
      .most_pairs = read_most_pairs(arguments)};
  (void)arguments.integer("--runs", 1, 1000);
  std::optional<OutputFile> file;
  if (arguments.has("--output")) file.emplace(arguments.text("--output"));

  Json report{{"format", 1},
              {"host", cli::host_name()},
              {"cpu", cli::cpu_model()},
              {"started", cli::utc_now()},
              {"quick", arguments.has("--quick")},
              {"build", arguments.text("BUILD")}};
  if (arguments.has("NEW"))
    report.update({{"new", arguments.text("NEW")}, {"confidence", protocol.confidence}});
  Json& entries = report["cases"] = Json::array();
  Exit status = Exit::answered;
  for (const Case& timed : cases) {
    Json entry{{"name", timed.name}, {"command", timed.command}, {"stage", timed.stage}};
    std::string text;
    try {
      text = arguments.has("NEW") ? compare_case(timed, arguments, protocol, entry)
                                  : measure_case(timed, arguments, entries, entry);
    } catch (const std::exception& error) {
      entry["error"] = error.what();
      text = std::string("failed: ") + error.what();
    }
    if (entry.contains("error") || entry.value("change", "") == to_string(Change::slower)) {
      status = Exit::check_failed;
    }
    entries.push_back(std::move(entry));
    if (!arguments.has("--json")) cli::print(fmt::format("{:24}{}\n", timed.name, text));
  }

  if (arguments.has("--json")) cli::print_json(report);
  if (file) {
    file->write(report.dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
    file->commit();
  }
  return status;
}

const cli::Registration suite_command({
    .name = "bench",
    .summary = "Time one build, or compare two",
    .details = "With no operand, the working tree is timed. Otherwise the runs of two builds are "
               "interleaved, and each case gets the ratio of new "
               "time to old, with its interval. The exit status is 1 if a case is slower or fails.",
    .options =
        {cli::operand("BUILD", "a build directory, a seize program or a commit"),
         {.name = "NEW", .help = "another (default: the working tree)"},
         {"--cases", "LIST", "run only the cases that start with one of these", "*"},
         {"--list", "", "name the cases and stop"},
         {"--quick", "", "use small inputs, and no peers"},
         {"--runs", "N", "runs of each case with one build; peers run once", "3"},
         {"--pairs", "N", "most pairs of runs with two (default: 60, or 200 if quick)"},
         {"--tolerance", "PERCENT", "a smaller slowdown does not count", "3"},
         {.name = "--output", .value = "FILE", .help = "also write the JSON here", .letter = 'o'},
         cli::json_option()},
    .examples = {"scripts/bench --quick", "scripts/bench --quick --cases stage/ HEAD~1 HEAD"},
    .run = run_suite,
});

}  // namespace
}  // namespace seize::bench

int main(int argc, char** argv) {
  using namespace seize::cli;
  try {
    Words words{"bench"};
    words.insert(words.end(), argv + 1, argv + argc);
    const Invocation invocation = parse_command_line(words);
    if (!invocation.wants_help)
      return static_cast<int>(invocation.command->run(invocation.arguments));
    const std::string help = command_help(*invocation.command);
    print("Usage: scripts/bench [options] [BUILD [NEW]]" + help.substr(help.find('\n')));
    return static_cast<int>(Exit::answered);
  } catch (const std::exception& error) {
    inform(error.what());
    return static_cast<int>(Exit::bad_input);
  }
}
