#include "tests/cluster/commands.hpp"

#include <unistd.h>

#include <boost/test/unit_test.hpp>

#include "search/storage/checkpoint_directory.hpp"
#include "support/budget.hpp"

namespace seize::testing {

nlohmann::json report_of(const Finished& finished, int status) {
  BOOST_REQUIRE_MESSAGE(finished.status == status, finished.status << ": " << finished.err);
  return nlohmann::json::parse(finished.out);
}

std::string answer_of(const Finished& finished) {
  const nlohmann::json report = report_of(finished);
  if (report.contains("census")) return report.at("census").dump() + report.at("states").dump();
  return report.at("verdict").dump() + report.at("rounds").dump();
}

std::string checkpoint_part(const std::string& directory, std::size_t age, unsigned part) {
  const search::CheckpointDirectory checkpoints(directory);
  return checkpoints.part_path(checkpoints.numbers().at(age), part);
}

// A second one is begun only when the first is whole.
void await_checkpoint(const std::string& directory) {
  const search::CheckpointDirectory checkpoints(directory);
  for (const Stopwatch clock; checkpoints.numbers().size() < 2; ::usleep(2000)) {
    BOOST_REQUIRE(clock.seconds() < 120);
  }
}

}  // namespace seize::testing
