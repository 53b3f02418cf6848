#include "io/growing_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <haystack/core/portable.hpp>

#include "parallel/host_blocks.hpp"

namespace haystack::detail {

GrowingBytes::~GrowingBytes() { release_host(data_, capacity_); }

void GrowingBytes::grow(std::size_t bytes) {
  const bool mapped = capacity_ >= huge_page;
  // Small arrays double; large ones take little address space that they may never use.
  const std::size_t step = std::max(capacity_ / 8, std::min(capacity_, 16 * huge_page));
  bytes = divide_up(std::max(bytes, capacity_ + step), 64) * 64;
  if (bytes >= huge_page) bytes = divide_up(bytes, huge_page) * huge_page;

  void* block = mapped ? mremap(data_, capacity_, bytes, MREMAP_MAYMOVE) : allocate_host(bytes);
  if (block == nullptr || block == MAP_FAILED) {
    throw OutOfMemoryError("out of host memory: no room for a buffer of " + format_size(bytes),
                           MemorySpace::host, bytes);
  }
  if (!mapped && data_ != nullptr) {
    std::memcpy(block, data_, capacity_);
    release_host(data_, capacity_);
  }
  data_ = block;
  capacity_ = bytes;
}

}  // namespace haystack::detail
