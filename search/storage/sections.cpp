#include "search/storage/sections.hpp"

#include <array>
#include <stdexcept>

namespace seize::search {

void SectionWriter::add(Records records) {
  stride_ = records.stride;
  const std::size_t full = block_records(stride_) * stride_;
  for (std::span left(records.data, records.count * stride_); !left.empty();) {
    const auto part = left.first(std::min(left.size(), full - block_.size()));
    block_.insert(block_.end(), part.begin(), part.end());
    left = left.subspan(part.size());
    if (block_.size() == full) write_block();
  }
}

void SectionWriter::end_section() {
  if (!block_.empty()) write_block();
  write_number(0);
}

void SectionWriter::write_words(std::span<const Word> words) {
  add({words.data(), words.size(), 1});
  end_section();
}

void SectionWriter::write_block() {
  const std::size_t count = block_.size() / stride_;
  const std::string_view frame = encoder_.encode({block_.data(), count, stride_});
  write_number(count);
  write_number(frame.size());
  sink_(frame);
  block_.clear();
}

void SectionWriter::write_number(std::size_t number) {
  std::array<char, 4> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(number >> (8 * i));
  sink_({bytes.data(), bytes.size()});
}

void SectionReader::read(std::size_t stride, BlockDecoder& decoder, const RecordVisitor& visit) {
  std::string frame;
  std::vector<Word> block;
  while (const std::size_t count = read_number()) {
    const std::size_t frame_bytes = read_number();
    // Compression never adds this much.
    if (count > block_records(stride) || frame_bytes > 2 * count * stride * sizeof(Word) + 1024) {
      throw std::runtime_error("a saved block is too long");
    }
    frame.resize(frame_bytes);
    source_(frame);
    block.resize(count * stride);
    decoder.decode(frame, count, stride, block.data());
    visit_in_batches({block.data(), count, stride}, visit);
  }
}

void SectionReader::read(std::size_t stride, const RecordVisitor& visit) {
  BlockDecoder decoder;
  read(stride, decoder, visit);
}

std::vector<Word> SectionReader::read_words() {
  std::vector<Word> words;
  read(1, [&](Records batch) { words.insert(words.end(), batch.data, batch[batch.count]); });
  return words;
}

std::vector<Word> SectionReader::read_words(std::size_t count) {
  std::vector<Word> words = read_words();
  if (words.size() != count) throw std::runtime_error("a saved section has the wrong length");
  return words;
}

std::size_t SectionReader::read_number() {
  std::array<char, 4> bytes{};
  source_(bytes);
  std::size_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    number |= std::size_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return number;
}

}  // namespace seize::search
