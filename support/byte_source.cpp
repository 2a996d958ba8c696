#include "support/byte_source.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

#include "support/error.hpp"
#include "support/stated_size.hpp"

namespace seize {
namespace {

using SourcePointer = std::unique_ptr<ByteSource>;

class FileSource final : public ByteSource {
 public:
  FileSource(const std::string& path, std::string name)
      : name_(std::move(name)),
        descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY)) {
    if (descriptor_ < 0) fail();
  }
  ~FileSource() override { ::close(descriptor_); }

  std::size_t read(std::span<char> buffer) override {
    const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
    if (count < 0) fail();
    return static_cast<std::size_t>(count);
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(name_, 0, std::string("cannot read: ") + std::strerror(errno));
  }

  std::string name_;
  int descriptor_;
};

// Bytes in memory, and then those of another source if there is one.
class PrefixedSource final : public ByteSource {
 public:
  PrefixedSource(std::string prefix, SourcePointer rest)
      : prefix_(std::move(prefix)), rest_(std::move(rest)) {}

  std::size_t read(std::span<char> buffer) override {
    if (used_ == prefix_.size()) return rest_ ? rest_->read(buffer) : 0;
    const std::size_t count = prefix_.copy(buffer.data(), buffer.size(), used_);
    used_ += count;
    return count;
  }

 private:
  std::string prefix_;
  std::size_t used_ = 0;
  SourcePointer rest_;
};

// The loop that feeds a streaming converter.
class Decoder : public ByteSource {
 public:
  std::size_t read(std::span<char> buffer) final {
    std::span<char> space = buffer;
    for (;;) {
      const std::size_t before = pending_.size();
      convert(pending_, space);
      if (space.size() < buffer.size()) return buffer.size() - space.size();
      if (pending_.size() < before || refill()) continue;
      if (!pending_.empty() || !is_whole()) fail("is cut short");
      return 0;
    }
  }

 protected:
  Decoder(SourcePointer inner, std::string name, std::string_view format)
      : inner_(std::move(inner)), name_(std::move(name)), format_(format) {}

  // Shortens `input` by what it takes and `output` by what it writes.
  virtual void convert(std::span<char>& input, std::span<char>& output) = 0;
  // May the input end here?
  [[nodiscard]] virtual bool is_whole() = 0;

  [[noreturn]] void fail(std::string_view fault) const {
    throw InputError(name_, 0, "the " + std::string(format_) + " data " + std::string(fault));
  }

  // zlib and liblzma describe their buffers alike.
  template <class Stream, class Step>
  static auto pump(Stream& stream, std::span<char>& input, std::span<char>& output, Step step) {
    stream.next_in = reinterpret_cast<unsigned char*>(input.data());
    stream.avail_in = input.size();
    stream.next_out = reinterpret_cast<unsigned char*>(output.data());
    stream.avail_out = output.size();
    const auto status = step();
    input = input.last(stream.avail_in);
    output = output.last(stream.avail_out);
    return status;
  }

 private:
  bool refill() {
    std::copy(pending_.begin(), pending_.end(), storage_.begin());
    const std::size_t count = inner_->read(std::span(storage_).subspan(pending_.size()));
    pending_ = std::span(storage_).first(pending_.size() + count);
    return count > 0;
  }

  SourcePointer inner_;
  std::string name_;
  std::string_view format_;
  std::string storage_ = std::string(1 << 16, '\0');
  std::span<char> pending_;
};

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder(SourcePointer inner, const std::string& name)
      : Decoder(std::move(inner), name, "gzip") {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

 private:
  void convert(std::span<char>& input, std::span<char>& output) override {
    if (ended_ && input.empty()) return;
    if (ended_) inflateReset(&stream_);  // another member follows
    const int status = pump(stream_, input, output, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    ended_ = status == Z_STREAM_END;
    if (!ended_ && status != Z_OK && status != Z_BUF_ERROR) fail("is damaged");
  }
  bool is_whole() override { return ended_; }

  z_stream stream_{};
  bool ended_ = false;
};

class XzDecoder final : public Decoder {
 public:
  XzDecoder(SourcePointer inner, const std::string& name) : Decoder(std::move(inner), name, "xz") {
    constexpr std::uint64_t memory_bytes = 128 << 20;  // xz -9 needs 65 MiB
    if (lzma_stream_decoder(&stream_, memory_bytes, LZMA_CONCATENATED) != LZMA_OK) {
      throw std::bad_alloc();
    }
  }
  ~XzDecoder() override { lzma_end(&stream_); }

 private:
  void convert(std::span<char>& input, std::span<char>& output) override {
    if (ended_) return;
    const auto status = pump(stream_, input, output, [&] { return lzma_code(&stream_, LZMA_RUN); });
    if (status == LZMA_MEMLIMIT_ERROR) fail("needs a dictionary past the limit of 128 MiB");
    if (status != LZMA_OK && status != LZMA_BUF_ERROR) fail("is damaged");
  }
  bool is_whole() override {
    ended_ = ended_ || lzma_code(&stream_, LZMA_FINISH) == LZMA_STREAM_END;
    return ended_;
  }

  lzma_stream stream_{};
  bool ended_ = false;
};

class Utf16Decoder final : public Decoder {
 public:
  Utf16Decoder(SourcePointer inner, const std::string& name)
      : Decoder(std::move(inner), name, "UTF-16"), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (converter_ == reinterpret_cast<iconv_t>(-1)) fail("cannot be converted on this system");
  }
  ~Utf16Decoder() override { iconv_close(converter_); }

 private:
  void convert(std::span<char>& input, std::span<char>& output) override {
    if (input.empty()) return;
    char* from = input.data();
    char* to = output.data();
    std::size_t from_left = input.size();
    std::size_t to_left = output.size();
    const bool stopped = iconv(converter_, &from, &from_left, &to, &to_left) == std::size_t(-1);
    if (stopped && errno == EILSEQ) fail("is damaged");
    input = input.last(from_left);
    output = output.last(to_left);
  }
  bool is_whole() override { return true; }

  iconv_t converter_;
};

// The first bytes of a source, which it will still give.
std::string peek(SourcePointer& source) {
  constexpr std::size_t longest_magic = 6;
  std::string head;
  for (std::string piece(16, '\0'); head.size() < longest_magic;) {
    const std::size_t count = source->read(piece);
    if (count == 0) {
      source = nullptr;  // a terminal would wait for a second end of file
      break;
    }
    head.append(piece, 0, count);
  }
  source = std::make_unique<PrefixedSource>(head, std::move(source));
  return head;
}

SourcePointer decoded(SourcePointer source, const std::string& name) {
  if (const std::string head = peek(source); head.starts_with(gzip_magic)) {
    source = std::make_unique<GzipDecoder>(std::move(source), name);
  } else if (head.starts_with(xz_magic)) {
    source = std::make_unique<XzDecoder>(std::move(source), name);
  }
  if (const std::string head = peek(source);
      head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
    source = std::make_unique<Utf16Decoder>(std::move(source), name);
  }
  return source;
}

}  // namespace

std::unique_ptr<ByteSource> open_bytes(const std::string& path, const std::string& name) {
  return decoded(std::make_unique<FileSource>(path, name), name);
}

std::unique_ptr<ByteSource> bytes_of(std::string content, const std::string& name) {
  return decoded(std::make_unique<PrefixedSource>(std::move(content), nullptr), name);
}

}  // namespace seize
