// What checkpoints and clusters need to know of a stage's keys, which to a search are only bits.
#pragma once

#include <memory>
#include <string>

#include "engine/rules/stage.hpp"
#include "hashing/key.hpp"

namespace seize {

namespace packed {
class Layout;
}

class KeyTraits {
 public:
  // It keeps a reference to the stage.
  explicit KeyTraits(const Stage& stage);

  // A hash of all but the stage's round limit.
  [[nodiscard]] std::string stage_fingerprint() const;
  // A hash of where each field lies and what its values stand for.
  [[nodiscard]] std::string layout_fingerprint() const;

  // Blanks, in each of `count` partials, the places of the units that are yet to act. Partials
  // that are then equal offer mostly the same moves.
  void blank_waiting_units(hashing::Word* partials, std::size_t count, std::size_t stride) const;

 private:
  std::shared_ptr<const packed::Layout> layout_;
};

}  // namespace seize
