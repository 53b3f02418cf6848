#include "parallel/memory.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <haystack/core/portable.hpp>

#include "parallel/host_blocks.hpp"

namespace haystack::detail {
namespace {

/// Its `Memory` makes one call at a time.
class Recycler {
 public:
  Recycler() = default;
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;
  ~Recycler() { release_oldest(unlimited); }

  void* allocate(std::size_t bytes) {
    if (bytes < huge_page) return allocate_host(bytes);
    const auto kept = std::ranges::find(kept_, size_class(bytes), &Block::bytes);
    if (kept == kept_.end()) {
      release_oldest(size_class(bytes));
      return allocate_host(size_class(bytes));
    }
    void* const address = kept->address;
    kept_.erase(kept);
    return address;
  }

  void release(void* address, std::size_t bytes) {
    if (bytes < huge_page) return release_host(address, bytes);
    kept_.push_back({address, size_class(bytes)});
  }

 private:
  struct Block {
    void* address;
    std::uint64_t bytes;
  };

  void release_oldest(std::uint64_t bytes) {
    for (std::uint64_t released = 0; released < bytes && !kept_.empty(); kept_.pop_front()) {
      release_host(kept_.front().address, kept_.front().bytes);
      released += kept_.front().bytes;
    }
  }

  std::deque<Block> kept_;
};

std::string name_of(MemorySpace space) { return space == MemorySpace::host ? "host" : "device"; }

}  // namespace

std::shared_ptr<Memory> Memory::host(std::uint64_t limit) {
  return std::make_shared<Memory>(MemorySpace::host, limit, Source{allocate_host, release_host});
}

std::shared_ptr<Memory> Memory::recycling_host() {
  const auto recycler = std::make_shared<Recycler>();
  return std::make_shared<Memory>(
      MemorySpace::host, unlimited,
      Source{[=](std::size_t bytes) { return recycler->allocate(bytes); },
             [=](void* block, std::size_t bytes) { recycler->release(block, bytes); }});
}

void Memory::require(std::uint64_t bytes, const std::string& purpose) const {
  const std::scoped_lock lock(mutex_);
  if (bytes <= limit_ - used_) return;
  throw OutOfMemoryError(purpose + " needs " + format_size(used_ + bytes) + " of " +
                             name_of(space_) + " memory, but the budget is " + format_size(limit_),
                         space_, used_ + bytes);
}

void Memory::charge(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  require(bytes, "this work");
  used_ += bytes;
  peak_ = std::max(peak_, used_);
}

std::shared_ptr<void> Memory::allocate_bytes(std::size_t bytes) {
  bytes = std::max<std::size_t>(bytes, 1);
  const std::scoped_lock lock(mutex_);
  require(bytes, "this work");
  void* block = source_.allocate(bytes);
  if (block == nullptr) {
    throw OutOfMemoryError("out of " + name_of(space_) + " memory: this work needs " +
                               format_size(bytes) + " more than the " + format_size(used_) +
                               " that it holds",
                           space_, used_ + bytes);
  }
  charge(bytes);
  return {block, [self = shared_from_this(), bytes](void* freed) {
            const std::scoped_lock release_lock(self->mutex_);
            self->source_.release(freed, bytes);
            self->used_ -= bytes;
          }};
}

std::uint64_t Memory::used() const {
  const std::scoped_lock lock(mutex_);
  return used_;
}

std::uint64_t Memory::peak() const {
  const std::scoped_lock lock(mutex_);
  return peak_;
}

void Memory::reset_peak() {
  const std::scoped_lock lock(mutex_);
  peak_ = used_;
}

std::uint64_t size_class(std::uint64_t bytes) {
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(bytes) / 4, 256);
  return (bytes / step + 1) * step;
}

std::string format_size(std::uint64_t bytes) {
  constexpr std::uint64_t kibi = 1024, mebi = kibi * kibi, gibi = kibi * mebi;
  if (bytes < mebi) return std::to_string(divide_up(bytes, kibi)) + "K";
  if (bytes < gibi) return std::to_string(divide_up(bytes, mebi)) + "M";
  const std::uint64_t tenths = divide_up(divide_up(bytes, mebi) * 10, kibi);
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + "G";
}

}  // namespace haystack::detail
