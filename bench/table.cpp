// Our table beside libcuckoo and tbb::concurrent_hash_map: find-or-insert of 2^BITS random 64-bit
// keys, each offered twice, by two different threads if there are two. Every table starts empty and
// grows; with `presized`, each is given its final size first.
//
//   table [BITS [THREADS [presized]]]        prints JSON, in millions of operations a second
#include <fmt/core.h>
#include <oneapi/tbb/concurrent_hash_map.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <libcuckoo/cuckoohash_map.hh>
#include <thread>

#include "hashing/key_set.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/resources.hpp"
#include "support/text.hpp"

namespace seize::bench {
namespace {

using hashing::Word;
using Batch = std::array<Word, hashing::batch_keys>;

struct Workload {
  std::uint64_t keys;
  unsigned threads;
  bool presized;

  // `offer(thread, batch)` returns how many keys were new.
  template <class Offer>
  [[nodiscard]] double rate(Offer offer) const {
    std::atomic<std::uint64_t> inserted = 0;
    const auto work = [&](unsigned thread) {
      Batch batch;
      std::uint64_t fresh = 0;
      for (unsigned pass = 0; pass < 2; ++pass) {
        const std::uint64_t share = (thread + pass) % threads;
        for (auto first = share * batch.size(); first < keys; first += threads * batch.size()) {
          for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = Random(first + i).next();
          fresh += offer(thread, batch);
        }
      }
      inserted += fresh;
    };
    const Stopwatch clock;
    std::vector<std::jthread> team(threads);
    for (unsigned thread = 0; thread < threads; ++thread) team[thread] = std::jthread(work, thread);
    team.clear();
    if (inserted != keys) throw std::logic_error("a table lost or repeated a key");
    return 2e-6 * static_cast<double>(keys) / clock.seconds();
  }
};

double our_rate(const Workload& load) {
  const Budget budget;
  const auto table = hashing::KeySet::make(64, load.threads, budget);
  if (load.presized) table->reset(load.keys);
  return load.rate([&](unsigned thread, const Batch& batch) {
    std::array<std::uint32_t, hashing::batch_keys> fresh;
    return table->insert(thread, {batch.data(), batch.size()}, fresh.data());
  });
}

double cuckoo_rate(const Workload& load) {
  libcuckoo::cuckoohash_map<Word, char> table;
  if (load.presized) table.reserve(load.keys + load.keys / 8);
  return load.rate([&](unsigned /*thread*/, const Batch& batch) {
    return std::ranges::count_if(batch, [&](Word key) { return table.insert(key, 0); });
  });
}

double tbb_rate(const Workload& load) {
  tbb::concurrent_hash_map<Word, char> table(load.presized ? load.keys : 0);
  return load.rate([&](unsigned /*thread*/, const Batch& batch) {
    return std::ranges::count_if(batch, [&](Word key) { return table.insert({key, 0}); });
  });
}

}  // namespace
}  // namespace seize::bench

int main(int argc, char** argv) {
  using namespace seize;
  try {
    const auto bits = argc > 1 ? parse_integer(argv[1]).value_or(0) : 25;
    const auto threads = argc > 2 ? parse_integer(argv[2]).value_or(0) : default_threads();
    const bool presized = argc > 3 && std::string_view(argv[3]) == "presized";
    if (bits < 10 || bits > 32 || threads < 1 || threads > 4096 || argc > (presized ? 4 : 3)) {
      throw UserError("usage: table [BITS [THREADS [presized]]], with BITS from 10 to 32");
    }
    const bench::Workload load{std::uint64_t{1} << bits, static_cast<unsigned>(threads), presized};
    const double ours = bench::our_rate(load);
    const double cuckoo = bench::cuckoo_rate(load);
    fmt::print(R"({{"keys":{},"threads":{},"seconds":{},"seize":{:.2f},"libcuckoo":{:.2f},)"
               R"("tbb":{:.2f},"ratio_to_libcuckoo":{:.2f}}})"
               "\n",
               load.keys, threads, 2e-6 * static_cast<double>(load.keys) / ours, ours, cuckoo,
               bench::tbb_rate(load), ours / cuckoo);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "table: %s\n", error.what());
    return 2;
  }
}
