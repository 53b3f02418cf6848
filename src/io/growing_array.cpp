#include "io/growing_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <haystack/core/portable.hpp>

namespace haystack::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

void* allocate(std::size_t bytes) {
  if (bytes < huge_page) return std::aligned_alloc(64, bytes);
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block != MAP_FAILED) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

}  // namespace

GrowingBytes::~GrowingBytes() {
  if (capacity_ < huge_page) {
    std::free(data_);
  } else {
    munmap(data_, capacity_);
  }
}

void GrowingBytes::grow(std::size_t bytes) {
  const bool mapped = capacity_ >= huge_page;
  bytes =
      divide_up(
          std::max(bytes, capacity_ + std::max(capacity_ / 8, std::min(capacity_, 16 * huge_page))),
          64) *
      64;
  if (bytes >= huge_page) bytes = divide_up(bytes, huge_page) * huge_page;

  void* block = mapped ? mremap(data_, capacity_, bytes, MREMAP_MAYMOVE) : allocate(bytes);
  if (block == nullptr || block == MAP_FAILED) {
    throw OutOfMemoryError("out of host memory: no room for a buffer of " + format_size(bytes),
                           MemorySpace::host, bytes);
  }
  if (!mapped && data_ != nullptr) {
    std::memcpy(block, data_, capacity_);
    std::free(data_);
  }
  data_ = block;
  capacity_ = bytes;
}

}  // namespace haystack::detail
