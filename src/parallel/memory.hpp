// Memory under a budget, on the host or on a device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <haystack/errors.hpp>
#include <limits>
#include <memory>
#include <mutex>
#include <string>

namespace haystack::detail {

inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// A shared, uninitialised array.
template <class T>
struct Buffer {
  std::shared_ptr<void> owner;
  T* data = nullptr;
  std::uint64_t size = 0;
};

/// Counts what is held against a limit. Buffers keep it alive. Thread-safe.
class Memory : public std::enable_shared_from_this<Memory> {
 public:
  struct Source {
    std::function<void*(std::size_t)> allocate;  ///< Null when there is none left.
    std::function<void(void*, std::size_t)> release;
  };

  Memory(MemorySpace space, std::uint64_t limit, Source source)
      : space_(space), limit_(limit), source_(std::move(source)) {}

  /// Large blocks get huge pages, which random reads need.
  static std::shared_ptr<Memory> host(std::uint64_t limit = unlimited);
  /// The same, but freed blocks are used again, since fresh pages cost more than filling them.
  /// It never holds more than was once in use at the same time.
  static std::shared_ptr<Memory> recycling_host();

  template <class T>
  Buffer<T> allocate(std::uint64_t size) {
    std::shared_ptr<void> owner = allocate_bytes(size * sizeof(T));
    T* data = static_cast<T*>(owner.get());
    return {std::move(owner), data, size};
  }

  /// Counts memory that came from elsewhere.
  void charge(std::uint64_t bytes);
  /// Throws unless `bytes` more would fit.
  void require(std::uint64_t bytes, const std::string& purpose) const;

  std::uint64_t used() const;
  std::uint64_t available() const { return limit_ - used(); }
  std::uint64_t peak() const;
  void reset_peak();

 private:
  std::shared_ptr<void> allocate_bytes(std::size_t bytes);

  MemorySpace space_;
  std::uint64_t limit_;
  Source source_;
  mutable std::recursive_mutex mutex_;
  std::uint64_t used_ = 0, peak_ = 0;
};

/// A little more than `bytes`, so that a slightly larger request can use the same block.
std::uint64_t size_class(std::uint64_t bytes);

/// As "800M" or "11.3G", rounded up, so that it can be given back as a budget.
std::string format_size(std::uint64_t bytes);

}  // namespace haystack::detail
