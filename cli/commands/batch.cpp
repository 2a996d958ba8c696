#include "cli/experiments/batch.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "cli/experiments/csv.hpp"
#include "cli/experiments/options.hpp"
#include "support/output_file.hpp"

namespace seize::cli {
namespace {

Exit run_batch(const Arguments& arguments) {
  BatchOptions options = read_batch_options(arguments);
  if (arguments.has("--threads")) options.cpus = arguments.integer("--threads", 1, max_job_threads);
  options.job_threads = arguments.integer("--job-threads", 1, max_job_threads);
  for (const std::string& table : arguments.all("--expected")) options.expectations.load(table);
  JobList jobs(arguments.text("--command"));
  for (const std::string& source : arguments.all("MANIFEST")) jobs.add_source(source);

  const BatchSummary summary = run_jobs(std::move(jobs).finish(), options);
  if (options.shard.count == 1) {
    write_file(options.directory + "/results.csv",
               format_results_csv(read_results(options.directory)));
  }
  if (arguments.has("--json")) {
    print_json(summary_to_json(summary));
  } else {
    print(format_summary(summary) + '\n');
  }
  return summary.left() > 0 ? Exit::undecided : exit_for(summary.worst());
}

const Registration batch_command({
    .name = "batch",
    .topic = Topic::experiments,
    .summary = "Run many jobs, each in its own process, resumably",
    .details = "A manifest line is the arguments of one seize command, and # starts a comment. "
               "Globs, {1..9} and {a,b} make a job for each value; 'generate ... -o - | solve -' "
               "solves a generated stage; '--expect win' checks a verdict. Results go to "
               "DIR/results*.jsonl, a line a job. The exit status is that of the worst job.",
    .options = with_batch_options({
        {.name = "MANIFEST",
         .help = "a manifest, a stage or a formula, or a glob of them; - for standard input",
         .required = true,
         .repeats = true},
        {"--command", "WORDS", "what to run on a stage or formula named without a command",
         "solve"},
        {.name = "--expected",
         .value = "FILE",
         .help = "check verdicts against a table with the columns file and verdict",
         .repeats = true,
         .is_input = true},
        {"--threads", "N", "CPUs for all jobs together (default: those that this process may use)"},
        {"--job-threads", "N", "threads for each job", "1"},
        {"--time-limit", "SECONDS", "wall time for each job; may be fractional"},
    }),
    .examples = {"seize batch examples/tour.manifest --out tour",
                 "seize batch 'examples/*.stage' --command 'solve --optimal' --out fewest",
                 "seize batch examples/tour.manifest --out tour --shard 0/4"},
    .run = run_batch,
});

}  // namespace
}  // namespace seize::cli
