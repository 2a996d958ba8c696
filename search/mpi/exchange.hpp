// An Exchange over MPI, whose messages overlap with expansion.
//
// Each worker fills an outbox for each rank and kind, and sends it when it is full. Any worker that
// passes takes what has arrived. Only so many messages may be unreceived, so a slow rank holds the
// others back instead of filling its memory. At the end of a wave one collective tells each rank
// how many messages it was sent.
#pragma once

#include "search/mpi/world.hpp"

namespace seize::search {

[[nodiscard]] std::unique_ptr<Exchange> make_mpi_exchange(const Cluster& cluster,
                                                          std::size_t stride, const Budget& budget,
                                                          const Exchange::Receiver& receiver,
                                                          Traffic& traffic);

}  // namespace seize::search
