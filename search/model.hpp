// How a search sees a game.
//
// A Model is any type that fits the concept. `space_of` wraps it so that the searches are compiled
// once, and call it through one virtual call for a batch of states.
#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include "search/successors.hpp"

namespace seize::search {

// A state fills the low `state_bits` of a key, and a partial may use all `key_bits`.
struct Shape {
  std::size_t state_bits = 0;
  std::size_t key_bits = 0;

  [[nodiscard]] std::size_t words() const { return hashing::words_for(key_bits); }
};

// Each thread works on its own copy of the model, so a copy may keep scratch space and caches.
// `start` fills a zeroed key with a state that is not yet won. `expand` takes a state or a partial.
template <class M>
concept Model = std::copy_constructible<M> && requires(M model, Word* key, Successors& out) {
  { std::as_const(model).shape() } -> std::same_as<Shape>;
  std::as_const(model).start(key);
  model.expand(static_cast<const Word*>(key), out);
};

// Optional: no win from this key takes fewer rounds, counting the one being played. `never` marks a
// dead end.
template <class M>
concept BoundedModel = requires(M model, const Word* key) {
  { model.bound(key) } -> std::same_as<Rounds>;
};

// Optional: fills `mask` with the bits of a state that its whole round may read or change. States
// that agree on those bits must have the same mask.
template <class M>
concept LocalModel =
    requires(M model, const Word* state, Word* mask) { model.footprint(state, mask); };

// Optional, for a model that offers equal states under one key but stops doing so once it is asked
// for a footprint: gives a state that key.
template <class M>
concept SymmetricModel = requires(M model, Word* state) { model.normalise(state); };

// One thread's copy of a model.
class Expander {
 public:
  virtual ~Expander() = default;
  virtual void expand(Records parents, Successors& out) = 0;
  // False if the model gives none.
  virtual bool footprint(const Word* state, Word* mask) = 0;
  virtual void normalise(Word* state) = 0;
};

class Space {
 public:
  virtual ~Space() = default;
  [[nodiscard]] virtual Shape shape() const = 0;
  [[nodiscard]] virtual std::vector<Word> start() const = 0;
  // Any thread may call it.
  [[nodiscard]] virtual std::unique_ptr<Expander> make_expander() const = 0;
};

template <Model M>
class ModelExpander final : public Expander {
 public:
  explicit ModelExpander(const M& model) : model_(model) {}

  void expand(Records parents, Successors& out) override {
    for (std::size_t index = 0; index < parents.count; ++index) {
      out.begin(parents[index]);
      if constexpr (BoundedModel<M>) {
        if (const Rounds needed = model_.bound(parents[index]); needed > out.rounds_left) {
          out.cut_short |= needed != never;
          continue;
        }
      }
      model_.expand(parents[index], out);
    }
  }

  bool footprint([[maybe_unused]] const Word* state, [[maybe_unused]] Word* mask) override {
    // A bound may read any bit.
    constexpr bool has_one = LocalModel<M> && !BoundedModel<M>;
    if constexpr (has_one) model_.footprint(state, mask);
    return has_one;
  }

  void normalise([[maybe_unused]] Word* state) override {
    if constexpr (SymmetricModel<M>) model_.normalise(state);
  }

 private:
  M model_;
};

template <Model M>
class ModelSpace final : public Space {
 public:
  explicit ModelSpace(const M& model) : model_(model) {}

  [[nodiscard]] Shape shape() const override { return model_.shape(); }
  [[nodiscard]] std::vector<Word> start() const override {
    std::vector<Word> key(shape().words());
    model_.start(key.data());
    return key;
  }
  [[nodiscard]] std::unique_ptr<Expander> make_expander() const override {
    return std::make_unique<ModelExpander<M>>(model_);
  }

 private:
  M model_;
};

template <Model M>
[[nodiscard]] ModelSpace<M> space_of(const M& model) {
  return ModelSpace<M>(model);
}

}  // namespace seize::search
