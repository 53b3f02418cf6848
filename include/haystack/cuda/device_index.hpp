// Searches from device memory to device memory. Only a library built with CUDA defines these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <haystack/index.hpp>
#include <haystack/options.hpp>
#include <haystack/queries.hpp>
#include <memory>

struct CUstream_st;

namespace haystack {

/// The same type as `cudaStream_t`.
using Stream = CUstream_st*;

/// The caller's source of device memory. Calls come one at a time, with the index's device current.
class HAYSTACK_API DeviceAllocator {
 public:
  virtual ~DeviceAllocator() = default;
  /// Memory aligned to 256 bytes and ready for any stream, or null if there is none.
  virtual void* allocate(std::size_t bytes) = 0;
  /// No work that uses the memory is pending.
  virtual void deallocate(void* memory, std::size_t bytes) noexcept = 0;
};

struct DeviceOptions {
  /// -1 means the calling thread's current device.
  int device = -1;
  /// Bytes for the index, its tables and all scratch space. 0 means what is free on the device.
  std::uint64_t max_memory = 0;
  /// Whether to spend spare memory on a k-mer table and the whole suffix array.
  bool tables = true;
  /// Null means `cudaMalloc`.
  std::shared_ptr<DeviceAllocator> allocator{};
  /// As in `Resources`.
  std::function<void(const Progress&)> on_progress{};
};

/// The caller's device arrays for what `Results` holds on the host.
struct ResultBuffers {
  std::uint64_t* match_offsets = nullptr;  ///< One per query, and one more.
  Match* matches = nullptr;
  std::uint64_t match_capacity = 0;
  std::uint64_t* hit_offsets = nullptr;  ///< `match_capacity + 1`; unused if `max_hits` is 0.
  Hit* hits = nullptr;
  std::uint64_t hit_capacity = 0;
};

/// What a search yields in all. Unless it `fits`, the buffers hold nothing of use: call again with
/// these capacities.
struct [[nodiscard]] ResultSizes {
  std::uint64_t matches = 0;
  std::uint64_t hits = 0;
  bool fits = true;
};

/// An immutable index on one device. Copies are cheap and share it. Every call is thread-safe and
/// leaves the caller's current device as it was.
///
/// A search runs on `stream`, after the work already there, and returns when that stream has
/// finished it; it waits for no other stream. Scratch memory is kept, so once a search of its size
/// has run, it allocates nothing. It throws as `Searcher` does.
class HAYSTACK_API DeviceIndex {
 public:
  /// Uploads an index. Throws DeviceError or OutOfMemoryError.
  explicit DeviceIndex(const Index& index, const DeviceOptions& options = {});

  /// Builds an index where it will be searched. Throws as `Index::build` does.
  static DeviceIndex build(Reference reference, const BuildOptions& build_options = {},
                           const DeviceOptions& options = {});

  /// A copy in host memory, to save or to look up names in.
  Index download() const;

  int device() const;

  /// For the caller's kernels, by value; valid while any copy of this index lives.
  IndexView view() const;

  /// `counts` has room for one per query.
  void count(QueryView queries, std::uint64_t* counts, const CountOptions& options,
             Stream stream) const;
  ResultSizes locate(QueryView queries, const ResultBuffers& results, const LocateOptions& options,
                     Stream stream) const;
  ResultSizes smem(QueryView queries, const ResultBuffers& results, const SmemOptions& options,
                   Stream stream) const;
  ResultSizes mem(QueryView queries, const ResultBuffers& results, const MemOptions& options,
                  Stream stream) const;

 private:
  struct State;
  explicit DeviceIndex(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace haystack
