#include "support/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace seize {

void prefer_huge_pages(void* data, std::size_t bytes) {
  if (std::align(huge_page_bytes, huge_page_bytes, data, bytes) == nullptr) return;
  ::madvise(data, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
}

Pages::Pages(std::size_t bytes) : bytes_(bytes) {
  // Huge pages need an aligned address, so map a little more and trim both ends.
  const std::size_t slack = bytes >= huge_page_bytes ? huge_page_bytes : 0;
  void* mapped =
      ::mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw MemoryExhausted();
  data_ = mapped;
  if (slack == 0) return;
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t head = (slack - reinterpret_cast<std::uintptr_t>(mapped) % slack) % slack;
  data_ = static_cast<char*>(mapped) + head;
  if (head > 0) ::munmap(mapped, head);
  ::munmap(as<char>() + (bytes + page - 1) / page * page, slack - head);
  ::madvise(data_, bytes, MADV_HUGEPAGE);
}

Pages::~Pages() {
  if (data_ != nullptr) ::munmap(data_, bytes_);
}

void Pages::discard(std::size_t offset, std::size_t bytes) const {
  ::madvise(as<char>() + offset, bytes, MADV_DONTNEED);
}

}  // namespace seize
