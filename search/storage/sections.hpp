// A stream of sections, each a list of records of one width. A snapshot of a search is one of
// these.
//
// Sections have no names: they are read in the order in which they were written. A section is its
// blocks and then a zero. A block is its number of records, its number of bytes, and those bytes
// (see block_codec.hpp). Each number takes four bytes, the lowest first.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "search/storage/block_codec.hpp"

namespace seize::search {

// Takes at most batch_keys records at a time.
using RecordVisitor = std::function<void(Records)>;

inline void visit_in_batches(Records records, const RecordVisitor& visit) {
  for (std::size_t first = 0; first < records.count; first += hashing::batch_keys) {
    visit(records.slice(first, std::min(hashing::batch_keys, records.count - first)));
  }
}

class SectionWriter {
 public:
  using Sink = std::function<void(std::string_view bytes)>;
  explicit SectionWriter(Sink sink) : sink_(std::move(sink)) {}

  // The records of one section all have the same stride.
  void add(Records records);
  void end_section();
  // A whole section of one-word records.
  void write_words(std::span<const Word> words);

 private:
  void write_block();
  void write_number(std::size_t number);

  Sink sink_;
  BlockEncoder encoder_;
  std::vector<Word> block_;
  std::size_t stride_ = 1;
};

class SectionReader {
 public:
  // Fills the whole buffer or throws.
  using Source = std::function<void(std::span<char> buffer)>;
  explicit SectionReader(Source source) : source_(std::move(source)) {}

  // Each of these reads one section. Readers on one thread may share a decoder.
  void read(std::size_t stride, BlockDecoder& decoder, const RecordVisitor& visit);
  void read(std::size_t stride, const RecordVisitor& visit);
  [[nodiscard]] std::vector<Word> read_words();
  // Throws unless there are just so many.
  [[nodiscard]] std::vector<Word> read_words(std::size_t count);

 private:
  std::size_t read_number();

  Source source_;
};

}  // namespace seize::search
