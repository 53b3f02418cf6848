#pragma once

#include <cstdint>
#include <haystack/index.hpp>
#include <haystack/options.hpp>
#include <haystack/queries.hpp>
#include <haystack/results.hpp>
#include <limits>
#include <memory>
#include <vector>

namespace haystack {

/// Answers batches in host memory, on either back end. It keeps its index alive, and resident on
/// the devices once it is there. It also keeps the memory of results that were dropped, for
/// later ones. Copies share that state; every call is thread-safe.
///
/// Searches throw InputError for a byte that is no symbol, ArgumentError, LimitError,
/// OutOfMemoryError and DeviceError. The searcher remains usable after all but the last.
class HAYSTACK_API Searcher {
 public:
  /// Throws DeviceError if `Backend::cuda`, or a device that is named, cannot be had.
  explicit Searcher(const Index& index, const Resources& resources = {});

  /// A searcher derives look-up tables, and under `Backend::automatic` moves to the GPU, once the
  /// work that it has seen would repay that. This does so now, for work that is yet to come.
  void prepare(std::uint64_t query_symbols = std::numeric_limits<std::uint64_t>::max()) const;

  /// Where the next search runs, unless it is large enough to repay a move to the GPU.
  Backend backend() const;

  /// The number of places where each whole query matches.
  std::vector<std::uint64_t> count(QueryView queries, const CountOptions& options = {}) const;
  /// Those places.
  Results locate(QueryView queries, const LocateOptions& options = {}) const;
  /// The query intervals that match and lie inside no longer one that does.
  Results smem(QueryView queries, const SmemOptions& options = {}) const;
  /// The query intervals with hits that extend neither left nor right, and only those hits.
  Results mem(QueryView queries, const MemOptions& options = {}) const;

  /// The same in pages, so that memory stays within the budget whatever the batch yields.
  void locate(QueryView queries, const LocateOptions& options, const PageHandler& handler) const;
  void smem(QueryView queries, const SmemOptions& options, const PageHandler& handler) const;
  void mem(QueryView queries, const MemOptions& options, const PageHandler& handler) const;

 private:
  friend struct detail::Access;
  class State;
  explicit Searcher(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace haystack
