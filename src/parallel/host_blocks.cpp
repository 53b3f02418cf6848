#include "parallel/host_blocks.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace haystack::detail {

// Large blocks bypass malloc, which would keep them after they are freed.
void* allocate_host(std::size_t bytes) {
  if (bytes < huge_page) {
    void* block = nullptr;
    return posix_memalign(&block, 64, bytes) == 0 ? block : nullptr;
  }
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) return nullptr;
  madvise(block, bytes, MADV_HUGEPAGE);  // Only advice: small pages work too.
  return block;
}

void release_host(void* block, std::size_t bytes) {
  if (bytes < huge_page) {
    std::free(block);
  } else {
    munmap(block, bytes);
  }
}

}  // namespace haystack::detail
