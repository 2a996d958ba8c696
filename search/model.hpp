// How a search sees a game.
//
// A Model is any type that fits the concept. `space_of` wraps it so that the searches are compiled
// once, and call it through one virtual call for a batch of states.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <utility>
#include <vector>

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
// A model may also have `prefetch(key, out)`, which is told of a key that will soon be expanded.
template <class M>
concept Model = std::copy_constructible<M> && requires(M model, Word* key, Successors& out) {
  { std::as_const(model).shape() } -> std::same_as<Shape>;
  std::as_const(model).start(key);
  model.expand(static_cast<const Word*>(key), out);
};

// Optional: fills `mask` with the bits of a state that its whole round may read or change. States
// that agree on those bits must have the same mask.
template <class M>
concept LocalModel =
    requires(M model, const Word* state, Word* mask) { model.footprint(state, mask); };

// What a search allows a space to do with the successors of a key.
enum class Mode : std::uint8_t {
  // It offers a way to every state of the next round, and what it offers depends on the key alone.
  exact,
  // It may drop some and rename others, with regard to the rounds left and to what the same
  // expander has offered before, as long as a shortest win remains.
  pruned,
};

// One thread's copy of a model. A long expansion may throw Stopped, and any std::bad_alloc; the
// expander is then of no more use.
class Expander {
 public:
  virtual ~Expander() = default;
  // `rounds_left` counts the one being played.
  virtual void expand(Records parents, Rounds rounds_left, Successors& out) = 0;
  // As for a LocalModel. False if there is none, as in pruned mode.
  virtual bool footprint(const Word* /*state*/, Word* /*mask*/) { return false; }
  // Gives a state of exact mode the key under which this expander would offer it.
  virtual void normalise(Word* /*state*/) {}
};

class Space {
 public:
  virtual ~Space() = default;
  [[nodiscard]] virtual Shape shape() const = 0;
  [[nodiscard]] virtual std::vector<Word> start() const = 0;
  // Any thread may call it.
  [[nodiscard]] virtual std::unique_ptr<Expander> make_expander(Mode mode) const = 0;

  // Differs between spaces whose keys mean other things, so that a checkpoint is not misread.
  [[nodiscard]] virtual std::string fingerprint() const { return ""; }
  // For speed under a cluster: blanks some bits of each partial, so that those which lead to the
  // same successors become equal. They then go to one rank, which offers each successor once.
  virtual void partition_key(Word* /*partials*/, std::size_t /*count*/,
                             std::size_t /*stride*/) const {}
  // For memory: the bits of a key that partials seldom change (see slices.hpp), or nothing.
  [[nodiscard]] virtual std::vector<Word> group_mask() const { return {}; }
};

template <Model M>
class ModelExpander final : public Expander {
 public:
  template <class... Arguments>
  explicit ModelExpander(const Arguments&... arguments) : model_(arguments...) {}

  void expand(Records parents, Rounds /*rounds_left*/, Successors& out) override {
    for (std::size_t index = 0; index < parents.count; ++index) {
      if constexpr (requires { model_.prefetch(parents[index], out); }) {
        constexpr std::size_t lookahead = 4;
        if (index + lookahead < parents.count) model_.prefetch(parents[index + lookahead], out);
      }
      out.begin(parents[index]);
      model_.expand(parents[index], out);
    }
  }

  bool footprint([[maybe_unused]] const Word* state, [[maybe_unused]] Word* mask) override {
    if constexpr (LocalModel<M>) model_.footprint(state, mask);
    return LocalModel<M>;
  }

 private:
  M model_;
};

// It prunes nothing in either mode.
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
  [[nodiscard]] std::unique_ptr<Expander> make_expander(Mode /*mode*/) const override {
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
