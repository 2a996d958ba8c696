#include "search/checkpoints.hpp"

#include <fmt/core.h>

#include <array>
#include <random>

#include "search/layer_store.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace seize::search {
namespace {

constexpr double usual_interval_seconds = 60;
constexpr double work_for_each_save = 20;

// Runs `step` on every rank, and gives the first rank's message if any meets a Fault.
template <class Fault>
std::string first_fault(Cluster& cluster, const std::function<void()>& step) {
  std::string message;
  try {
    step();
  } catch (const Fault& fault) {
    message = fault.what();
  }
  return cluster.first_text(message);
}

std::uint64_t count_in(Facts& facts, const std::string& name) {
  return std::max<std::int64_t>(parse_integer(facts[name]).value_or(0), 0);
}

Algorithm saved_algorithm(const std::string& name) {
  for (const Algorithm algorithm : {Algorithm::bfs, Algorithm::iddfs, Algorithm::deep}) {
    if (name == to_string(algorithm)) return algorithm;
  }
  return Algorithm::automatic;
}

}  // namespace

Checkpoints::Checkpoints(Settings settings, Cluster& cluster)
    : settings_(std::move(settings)),
      directory_(settings_.directory),
      interval_seconds_(settings_.interval_seconds.value_or(usual_interval_seconds)) {
  const std::string fault = first_fault<UserError>(cluster, [&] {
    if (cluster.leads()) directory_.claim();
  });
  if (!fault.empty()) throw UserError(fault);

  const auto numbers =
      cluster.gather(cluster.leads() ? directory_.numbers() : std::vector<Number>());
  if (!numbers.empty()) last_number_ = numbers.front();
  find_newest(numbers, cluster);
  since_save_ = {};
}

void Checkpoints::find_newest(const std::vector<Number>& numbers, Cluster& cluster) {
  std::vector<std::string> damage;
  for (const Number number : numbers) {
    bool lacks_a_part = false;
    std::string fault = first_fault<DamagedCheckpoint>(
        cluster, [&] { lacks_a_part = !check_parts(number, cluster); });
    // A part is missing if the run was killed as it saved, which calls for no remark.
    lacks_a_part = cluster.greatest(lacks_a_part);
    if (!fault.empty()) {
      damage.push_back(std::move(fault));
    } else if (!lacks_a_part) {
      newest_whole_ = number;
      break;
    }
  }
  if (!newest_whole_) {
    if (damage.empty()) return;
    throw UserError(damage[0] + "; there is no earlier one, so remove it to start afresh");
  }
  for (const std::string& fault : damage) settings_.warn(fault + "; using an earlier checkpoint");
  found_ = {saved_algorithm(found_facts_["search"]), count_in(found_facts_, "states"),
            static_cast<unsigned>(count_in(found_facts_, "parts")),
            parse_integer(found_facts_["search limit"])};
  if (found_->algorithm == Algorithm::automatic) refuse("its search is unknown to this release");
}

// Each rank verifies its share of the parts. False if one is missing.
bool Checkpoints::check_parts(Number number, const Cluster& cluster) {
  if (!directory_.has_part(number, 0)) return false;
  found_facts_ = open_checkpoint_file(directory_.part_path(number, 0)).facts;
  const std::uint64_t parts = std::max<std::uint64_t>(count_in(found_facts_, "parts"), 1);
  for (unsigned part = cluster.rank(); part < parts; part += cluster.size()) {
    if (!directory_.has_part(number, part)) return false;
    const std::string path = directory_.part_path(number, part);
    verify_checkpoint_file(path);
    Facts facts = open_checkpoint_file(path).facts;
    if (facts["id"] != found_facts_["id"] || count_in(facts, "part") != part) {
      throw DamagedCheckpoint(path, "it does not belong with the other parts of the checkpoint");
    }
  }
  return true;
}

void Checkpoints::require(const std::string& name, const std::string& value) {
  facts_[name] = value;
  if (found_ && found_facts_[name] != value) {
    refuse(fmt::format("its {} is {}, and this run's is {}", name, quote(found_facts_[name]),
                       quote(value)));
  }
}

void Checkpoints::require(const Space& space, const Options& options) {
  constexpr std::array questions{"any win", "fewest rounds", "census"};
  const std::vector<Word> start = space.start();
  require("question", questions.at(static_cast<std::size_t>(options.question)));
  require("search limit", options.round_limit ? std::to_string(*options.round_limit) : "none");
  require("key shape",
          fmt::format("{}/{} {:016x}", space.shape().state_bits, space.shape().key_bits,
                      portable_hash(start.data(), start.size())));
}

void Checkpoints::refuse(std::string_view cause) const {
  throw InputError(directory_.part_path(*newest_whole_, 0), 0,
                   fmt::format("the checkpoint is of another search: {}", cause));
}

SectionReader Checkpoints::open(unsigned part) const {
  return open_checkpoint_file(directory_.part_path(*newest_whole_, part)).body;
}

Stop Checkpoints::save(Algorithm algorithm, std::uint64_t states, const SnapshotWriter& snapshot,
                       Cluster& writers) {
  const Stopwatch clock;
  const Number number = last_number_ = writers.greatest(last_number_ + 1);
  Facts facts = facts_;
  facts.insert({{"search", std::string(to_string(algorithm))},
                {"states", std::to_string(states)},
                {"id", std::to_string(writers.total(std::random_device()()))},
                {"part", std::to_string(writers.rank())},
                {"parts", std::to_string(writers.size())}});

  std::string fault = first_fault<OutputError>(writers, [&] {
    if (!writers.leads()) return;
    directory_.remove_all_but(newest_whole_);
    directory_.add(number);
  });
  if (fault.empty()) {
    fault = first_fault<OutputError>(writers, [&] {
      write_checkpoint_file(directory_.part_path(number, writers.rank()), facts, snapshot);
    });
  }
  if (!fault.empty()) {
    if (writers.leads()) directory_.remove_all_but(newest_whole_);
    settings_.warn("no new checkpoint was saved: " + fault);
    return Stop::disk_full;
  }
  if (writers.leads()) directory_.sync(number);
  newest_whole_ = number;
  found_.reset();
  interval_seconds_ = settings_.interval_seconds.value_or(
      std::max(usual_interval_seconds, work_for_each_save * clock.seconds()));
  since_save_ = {};
  return Stop::none;
}

Stop save_at(Stop stop, const Options& options, Algorithm algorithm, std::uint64_t states,
             const SnapshotWriter& snapshot, Cluster& writers) {
  if (options.checkpoints == nullptr || stop == Stop::cancelled) return stop;
  const Stop failure = options.checkpoints->save(algorithm, states, snapshot, writers);
  return failure == Stop::none ? stop : failure;
}

void write_trail(const Trail& trail, SectionWriter& out) {
  for (const Waypoint& waypoint : trail) {
    std::vector<Word> record{waypoint.round};
    record.insert(record.end(), waypoint.key.begin(), waypoint.key.end());
    out.add({record.data(), 1, record.size()});
  }
  out.end_section();
}

Trail read_trail(SectionReader& in, std::size_t words) {
  Trail trail;
  in.read(1 + words, [&](Records records) {
    for (std::size_t i = 0; i < records.count; ++i) {
      trail.push_back({records[i][0], {records[i] + 1, records[i + 1]}});
    }
  });
  return trail;
}

}  // namespace seize::search
