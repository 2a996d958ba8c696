#include "search/mpi/world.hpp"

#include <cstdlib>
#include <numeric>
#include <stdexcept>

#include "search/mpi/exchange.hpp"
#include "search/mpi/patience.hpp"
#include "support/error.hpp"

#ifdef SEIZE_HAS_MPI
#include <mpi.h>
#endif

namespace seize::search {

bool World::is_launched() {
  const auto says_one = [](const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && std::string_view(value) == "1";
  };
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (std::getenv(name) != nullptr) return !says_one(name);
  }
  // PMIx does not put the size in the environment. Slurm's variables alone are no sign of a
  // launcher, since a batch script has them too.
  return std::getenv("PMIX_RANK") != nullptr && !says_one("SLURM_STEP_NUM_TASKS");
}

#ifndef SEIZE_HAS_MPI

std::unique_ptr<World> World::join() {
  throw UserError("this build has no MPI, so it cannot run as several ranks");
}

#else

namespace {

class MpiWorld final : public World {
 public:
  MpiWorld() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    if (threading < MPI_THREAD_SERIALIZED) throw UserError("this MPI does not support threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiWorld() override { MPI_Finalize(); }

  [[nodiscard]] unsigned rank() const override { return rank_; }
  [[nodiscard]] unsigned size() const override { return size_; }
  [[nodiscard]] Traffic traffic() const override { return traffic_; }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

  void sum(std::span<Word> values) override { reduce(values, MPI_SUM); }
  void maximum(std::span<Word> values) override { reduce(values, MPI_MAX); }

  std::vector<Word> gather(std::vector<Word> words) override {
    const auto own = static_cast<int>(words.size());
    std::vector<int> counts(size_);
    collective(MPI_Iallgather, &own, 1, MPI_INT, counts.data(), 1, MPI_INT);
    std::vector<int> starts(size_ + 1);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<Word> all(starts.back());
    if (all.empty()) return all;
    collective(MPI_Iallgatherv, words.data(), own, MPI_UINT64_T, all.data(), counts.data(),
               starts.data(), MPI_UINT64_T);
    return all;
  }

  void broadcast(std::string& text, unsigned from) override {
    constexpr Word longest_piece = 1 << 30;  // MPI counts in int
    const auto root = static_cast<int>(from);
    Word size = text.size();
    collective(MPI_Ibcast, &size, 1, MPI_UINT64_T, root);
    text.resize(size);
    for (Word done = 0; done < size; done += longest_piece) {
      const auto piece = static_cast<int>(std::min(longest_piece, size - done));
      collective(MPI_Ibcast, &text[done], piece, MPI_CHAR, root);
    }
  }

  void give_order(std::string& order) override { broadcast(order, 0); }

  std::string await_order() override {
    std::string order;
    if (!is_dismissed_) broadcast(order, 0);
    is_dismissed_ = order.empty();
    return order;
  }

  void dismiss() override {
    if (!await_order().empty()) throw std::logic_error("rank 0 began a search without this rank");
    is_dismissed_ = false;
  }

  std::unique_ptr<Exchange> make_exchange(std::size_t stride, const Budget& budget,
                                          const Exchange::Receiver& receiver) override {
    return size_ == 1 ? nullptr : make_mpi_exchange(*this, stride, budget, receiver, traffic_);
  }

 private:
  void reduce(std::span<Word> values, MPI_Op operation) {
    collective(MPI_Iallreduce, MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
               MPI_UINT64_T, operation);
  }

  // MPI's blocking calls spin, which starves a rank that shares the core.
  template <class Start, class... Arguments>
  void collective(Start start, Arguments... arguments) {
    MPI_Request request = MPI_REQUEST_NULL;
    start(arguments..., MPI_COMM_WORLD, &request);
    ++traffic_.collectives;
    for (const Patience patience;; patience.pause()) {
      int done = 0;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      if (done != 0) return;
    }
  }

  int rank_ = 0;
  int size_ = 1;
  bool is_dismissed_ = false;
  Traffic traffic_;
};

}  // namespace

std::unique_ptr<World> World::join() { return std::make_unique<MpiWorld>(); }

#endif

}  // namespace seize::search
