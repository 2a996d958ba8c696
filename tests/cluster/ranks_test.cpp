// The commands under mpirun, which is kept to shared memory and loopback.
#ifdef SEIZE_MPIEXEC

#include <boost/test/unit_test.hpp>
#include <csignal>

#include "tests/cluster/commands.hpp"

namespace seize::testing {
namespace {

// With no grain, even the smallest stage is shared.
void check_on_ranks(int ranks, const Words& job) {
  BOOST_TEST_CONTEXT(ranks << " ranks: " << job[0] << ' ' << job[1]) {
    const Words flags{"--json", "--threads", ranks < 4 ? "2" : "1"};
    const Finished shared = run(on_ranks(ranks) + job + flags + Words{"--grain", "0"});
    BOOST_TEST(answer_of(shared) == answer_of(run_seize(job + flags)));
    BOOST_TEST(report_of(shared).value("ranks", 1) == ranks);
  }
}

BOOST_AUTO_TEST_SUITE(ranks)

BOOST_AUTO_TEST_CASE(any_number_gives_the_answer_of_one_process) {
  const std::string lane = test_stage("lane");
  for (const int ranks : {1, 2, 3, 8}) {
    check_on_ranks(ranks, {"census", lane, "--rounds", "9"});
    check_on_ranks(ranks, {"solve", lane, "--optimal", "--plain", "--algorithm", "bfs"});
  }
  check_on_ranks(3, {"solve", lane, "--optimal"});
  check_on_ranks(2, {"solve", lane, "--rounds", "6"});
}

BOOST_AUTO_TEST_CASE(they_share_the_climb_from_the_lower_bound) {
  const TempDir directory;
  const auto report = report_of(run(
      on_ranks(2) + Words{"solve", test_stage("gate"), "--optimal", "--no-best-first", "--no-bmc",
                          "--json", "--threads", "1", "--checkpoint", directory.path()}));
  BOOST_TEST(report.at("rounds") == 3);
  BOOST_TEST(report.at("optimal").get<bool>());
  BOOST_TEST(report.at("messages").get<int>() > 0);
}

BOOST_AUTO_TEST_CASE(so_it_is_on_a_sample_of_the_corpus, NEEDS_SHARED) {
  const std::vector<Row> rows = read_tsv(shared_path("stages/small/expected.tsv"));
  for (const int ranks : {1, 2, 3, 8}) {
    Words command = on_ranks(ranks, "tests/cluster/corpus/ranks_on_corpus");
    for (std::size_t row = ranks; row < rows.size(); row += 29) {
      command.push_back(shared_path("stages/small/" + rows[row].at("file")));
    }
    const Finished compared = run(command);
    BOOST_TEST(compared.status == 0, compared.out + compared.err);
    BOOST_TEST(compared.out.ends_with(" agree on " + std::to_string(ranks) + " ranks\n"));
  }
}

BOOST_AUTO_TEST_CASE(rank_0_reads_the_stage_and_writes_the_plan) {
  const TempDir directory;
  const Words solve{"solve",   "-", "--optimal", "--json",
                    "--grain", "1", "--plan",    directory.path("plan")};
  const auto solved = report_of(run(on_ranks(2) + solve, read_file(test_stage("lane"))));
  const auto replayed =
      report_of(run_seize({"replay", test_stage("lane"), directory.path("plan"), "--json"}));
  BOOST_TEST(replayed.at("rounds").get<int>() == solved.at("rounds").get<int>());
}

BOOST_AUTO_TEST_CASE(no_other_rank_opens_the_plan) {
  const TempDir directory;
  const Words solve{"solve", test_stage("lane"), "--plan"};
  const Finished solved = run(on_ranks(1) + solve +
                              Words{directory.path("plan"), ":", "-np", "1", build_path("seize")} +
                              solve + Words{directory.path("absent/plan")});
  BOOST_TEST(solved.status == 0, solved.err);
  BOOST_TEST(file_exists(directory.path("plan")));
}

BOOST_AUTO_TEST_CASE(a_launcher_that_this_mpi_cannot_use_is_refused) {
  for (const std::string variable : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
    const Words census{build_path("seize"), "census", test_stage("lane"), "--rounds", "1"};
    const Finished refused = run(Words{"env", variable + "=2"} + census);
    BOOST_TEST(refused.status == 2);
    BOOST_TEST(refused.err.find(variable + " says that 2") != std::string::npos, refused.err);
    BOOST_TEST(run(Words{"env", variable + "=1"} + census).status == 0);
  }
}

BOOST_AUTO_TEST_CASE(a_narrow_stage_pays_no_collective_a_round) {
  const TempDir directory;
  const std::string corridor = directory.write(
      "corridor.stage", "stage 1\nmap\n" + std::string(900, '.') +
                            "\nend\nthrone 899 0\nplayer Lord 0 0 hp=1 mov=1 lord\n");
  for (const char* command : {"solve", "census"}) {
    const auto report = report_of(run(on_ranks(2) + Words{command, corridor, "--plain", "--json"}));
    BOOST_TEST(report.at("states").get<int>() > 890);
    BOOST_TEST(report.at("collectives").get<int>() < 20);
  }
}

#ifndef __SANITIZE_ADDRESS__  // whose own memory is past the limit
BOOST_AUTO_TEST_CASE(a_checkpoint_resumes_on_any_number_and_on_disk) {
  const TempDir directory;
  const Words job{"census", test_stage("yard"), "--rounds", "4", "--json", "--threads", "1"};
  const Words saving = job + Words{"--checkpoint", directory.path()};
  const std::string expected = answer_of(run_seize(job));

  Process first(on_ranks(3) + saving + Words{"--checkpoint-interval", "0", "--grain", "0"});
  await_checkpoint(directory.path());
  first.signal(SIGUSR1);
  BOOST_TEST(report_of(first.wait(), 3).at("reason").get<std::string>() == "interrupted");

  const Words small{"--memory", "32M"};
  const auto starved = report_of(run(on_ranks(2) + saving + small), 3);
  BOOST_TEST(starved.at("reason").get<std::string>() == "memory-limit");
  BOOST_TEST(starved.at("resumed_states").get<int>() > 0);
  BOOST_TEST(file_exists(checkpoint_part(directory.path(), 0, 1)));

  BOOST_TEST(answer_of(run_seize(saving)) == expected);
  BOOST_TEST(answer_of(run(on_ranks(3) + saving)) == expected);
  const Finished spilled = run(on_ranks(2) + saving + small + Words{"--spill", directory.path()});
  BOOST_TEST(answer_of(spilled) == expected);
  BOOST_TEST(report_of(spilled).at("spilled_bytes").get<int>() > 0);
}
#endif

BOOST_AUTO_TEST_CASE(a_failure_on_one_rank_ends_the_job_with_no_answer) {
  const TempDir directory;
  const Words census{"census", test_stage("lane")};
  const Words second{":", "-np", "1", build_path("seize")};
  const Words unwritable{"--spill", directory.write("file", "")};
  const Finished failed = run(on_ranks(1) + census + second + census + unwritable);
  BOOST_TEST(failed.status == 2);
  BOOST_TEST(failed.out.empty());
  BOOST_TEST(failed.err.find("seize: rank 1: " + unwritable[1]) != std::string::npos, failed.err);
}

BOOST_AUTO_TEST_CASE(more_threads_than_cores_draw_a_warning) {
  const Finished crowded = run(on_ranks(2) + Words{"census", test_stage("lane"), "--rounds", "0",
                                                   "--threads", "2000", "--memory", "8G"});
  BOOST_TEST(crowded.status == 0);
  BOOST_TEST(crowded.err.find("2,000 threads but is bound to") != std::string::npos, crowded.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace seize::testing

#endif
