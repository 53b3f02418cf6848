// What a back end provides. Construction, search and verification are written once, as templates
// over an executor: one stream of work on one processor, derived from `Workspace`, with
//
//   for_each(n, f, grain)      f(i) for every i below n; `grain` items are worth one CPU task
//   scan<T>(n, value, use)     use(i, sum of the values before i, value(i)); returns the total.
//                              `value` may be called twice, and + must be commutative
//   ballot(n, flags, store)    store(block, planes) for n blocks of 64: bit p of flags(i) goes to
//                              bit i % 64 of planes[p]
//   select(labels, label, out) puts the positions that have a label in `out`, in any order; returns
//                              their number, and `out` is junk if that exceeds its size
//   sort(arrays, n, bits, g)   by keys below 2^bits that are in order from bit g up already
//   run(tasks, lanes, search)  search.start(state, task, lane), then search.step(state) while they
//                              return true, with a zeroed `Search::State` for each lane
//   max_lanes()                how many lanes keep the processor busy
//   fill, to_host, from_host   bytes; the host's side of a copy is complete on return
//   finish()                   waits for all the work
#pragma once

#include <algorithm>
#include <cstdint>
#include <haystack/core/packed.hpp>
#include <haystack/options.hpp>
#include <vector>

#include "parallel/memory.hpp"
#include "parallel/tuning.hpp"

namespace haystack::detail {

inline constexpr unsigned ballot_planes = 5;

struct BallotPlanes {
  std::uint64_t plane[ballot_planes];
};

/// In a scan: the last index so far that is marked, or 0.
struct Latest {
  std::uint32_t index;

  HAYSTACK_HD static Latest of(std::uint64_t i, bool marked) {
    return {marked ? static_cast<std::uint32_t>(i) : 0};
  }
  HAYSTACK_HD Latest operator+(const Latest& other) const { return {greater(index, other.index)}; }
};

/// A small number for each position, as bit planes.
struct Labels {
  std::uint64_t* planes;  ///< One after another, a word for each chunk of 64 positions.
  std::uint64_t chunks;
  unsigned plane_count;

  /// The positions of a chunk whose labels have the same bit `p` as `label`.
  HAYSTACK_HD std::uint64_t agreeing(std::uint64_t chunk, unsigned p, std::uint64_t label) const {
    return planes[p * chunks + chunk] ^ ((label >> p & 1) - 1);
  }
};

/// A sort may swap each array with its spare. Without values, both of theirs are null.
struct SortArrays {
  std::uint64_t *keys, *spare_keys, *values, *spare_values;
};

class Workspace {
 public:
  Workspace(std::shared_ptr<Memory> memory, const Tuning& tuning)
      : memory_(std::move(memory)), tuning_(tuning) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  virtual ~Workspace() = default;

  virtual void fill(void* destination, int byte, std::uint64_t bytes) = 0;
  virtual void to_host(void* host, const void* source, std::uint64_t bytes) = 0;
  virtual void from_host(void* destination, const void* host, std::uint64_t bytes) = 0;
  virtual void finish() = 0;

  Memory& memory() const { return *memory_; }
  const Tuning& tuning() const { return tuning_; }

  /// The scratch memory that this workspace should keep to, when others share its budget.
  std::uint64_t allowance() const { return allowance_; }
  void set_allowance(std::uint64_t bytes) { allowance_ = bytes; }

  /// Memory that goes back to the system when it is dropped.
  template <class T>
  Buffer<T> allocate(std::uint64_t size) {
    return poisoned(memory_->allocate<T>(size));
  }

  /// Memory that is kept for this executor's later work. Work runs in order, so a block can be
  /// dropped while a kernel still uses it.
  template <class T>
  Buffer<T> scratch(std::uint64_t size) {
    const Buffer<std::byte> block = free_block(size * sizeof(T));
    return poisoned(Buffer<T>{block.owner, reinterpret_cast<T*>(block.data), size});
  }

  void release_scratch() {
    finish();
    std::erase_if(blocks_, is_free);
  }

  template <class T>
  Buffer<T> zeroed(Buffer<T> buffer) {
    fill(buffer.data, 0, buffer.size * sizeof(T));
    return buffer;
  }

  template <class T>
  T read(const T* source) {
    T value;
    to_host(&value, source, sizeof(T));
    return value;
  }

 private:
  static bool is_free(const Buffer<std::byte>& block) { return block.owner.use_count() == 1; }

  template <class T>
  Buffer<T> poisoned(Buffer<T> buffer) {
    if (tuning_.scramble) fill(buffer.data, 0xA5, buffer.size * sizeof(T));
    return buffer;
  }

  Buffer<std::byte> free_block(std::uint64_t bytes) {
    const Buffer<std::byte>* best = nullptr;
    std::uint64_t held = 0;
    for (const Buffer<std::byte>& block : blocks_) {
      held += block.size;
      const bool suits = is_free(block) && block.size >= bytes;
      if (suits && (best == nullptr || block.size < best->size)) best = &block;
    }
    const std::uint64_t rounded = size_class(bytes);
    const bool tight = rounded > memory_->available() || held + rounded > allowance_;
    if (best != nullptr && (!tight || best->size <= 2 * rounded)) return *best;
    if (tight) release_scratch();
    return blocks_.emplace_back(memory_->allocate<std::byte>(rounded));
  }

  std::shared_ptr<Memory> memory_;
  Tuning tuning_;
  std::uint64_t allowance_ = unlimited;
  std::vector<Buffer<std::byte>> blocks_;
};

/// Tells the caller of long work how far one stage is.
class StageReport {
 public:
  using Callback = std::function<void(const Progress&)>;

  StageReport(Workspace& workspace, const Callback& callback, std::string_view stage)
      : workspace_(workspace), callback_(callback), stage_(stage) {
    workspace.memory().reset_peak();
    reach(0);
  }

  void reach(double fraction) const {
    if (!callback_) return;
    workspace_.finish();
    callback_({stage_, fraction, workspace_.memory().peak()});
  }

 private:
  Workspace& workspace_;
  const Callback& callback_;
  std::string_view stage_;
};

}  // namespace haystack::detail
