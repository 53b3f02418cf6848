#include "backend/host_search.hpp"

#include <condition_variable>
#include <exception>
#include <optional>
#include <thread>
#include <utility>

#include "backend/host_results.hpp"
#include "search/input.hpp"

namespace haystack::detail {
namespace {

/// Large enough to fill a device, and small enough that a batch has many in flight.
constexpr std::uint64_t device_chunk_symbols = std::uint64_t{1} << 26;

/// Hands out a batch's chunks, and lets their results, or the first error, through in order.
class ChunkQueue {
 public:
  struct Cancelled {};

  /// The place of one chunk in the order.
  struct Turn {
    ChunkQueue& queue;
    std::uint64_t number;

    /// Throws Cancelled if an earlier chunk failed.
    void await() const {
      std::unique_lock lock(queue.mutex_);
      queue.changed_.wait(lock, [&] { return queue.serving_ >= number || queue.failure_; });
      if (queue.failure_) throw Cancelled{};
    }

    void pass_on() const {
      const std::scoped_lock lock(queue.mutex_);
      queue.serving_ = std::max(queue.serving_, number + 1);
      queue.changed_.notify_all();
    }
  };

  using Work = std::function<void(const ResidentIndex::Lease&, const ChunkView&, const Turn&)>;

  ChunkQueue(QueryView queries, Work work) : queries_(queries), work_(std::move(work)) {}

  void run(const Crew& crew) {
    check_view(queries_);
    {
      std::vector<std::jthread> helpers;
      // Each further thread starts only once a chunk is known to be left for it.
      serve(*crew.front(), [&] {
        const std::uint64_t chunks = divide_up(queries_.size, taken_) - 1;
        for (std::size_t i = 1; i < crew.size() && i <= chunks; ++i) {
          helpers.emplace_back([&, i] { serve(*crew[i], {}); });
        }
      });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void serve(ResidentIndex& index, std::function<void()> after_first_chunk) {
    std::optional<ResidentIndex::Lease> lease;
    while (true) {
      std::unique_lock lock(mutex_);
      if (taken_ == queries_.size || failure_) return;
      const Turn turn{*this, turns_++};
      try {
        if (!lease) lease.emplace(index);
        const Chunk chunk = take_chunk(index, lease->engine());
        if (after_first_chunk) std::exchange(after_first_chunk, {})();
        lock.unlock();
        search(index, *lease, chunk, turn);
      } catch (const Cancelled&) {
        return;
      } catch (...) {
        if (!lock) lock.lock();
        changed_.wait(lock, [&] { return serving_ >= turn.number || failure_; });
        if (!failure_) failure_ = std::current_exception();
        changed_.notify_all();
      }
    }
  }

  Chunk take_chunk(const ResidentIndex& index, const Engine& engine) {
    const std::uint64_t limit =
        std::min(SearchLimits(engine).chunk_symbols,
                 index.processor().is_host ? unlimited : device_chunk_symbols);
    const Chunk chunk = next_chunk([&](std::uint64_t i) { return queries_.offsets[i]; }, taken_,
                                   queries_.size, limit);
    taken_ += chunk.queries;
    return chunk;
  }

  void search(const ResidentIndex& index, const ResidentIndex::Lease& lease, const Chunk& chunk,
              const Turn& turn) const {
    ChunkView view = view_of(queries_, chunk);
    Engine& engine = lease.engine();
    Buffer<char> symbols;
    Buffer<std::uint64_t> offsets;
    if (!index.processor().is_host) {
      symbols = engine.scratch<char>(chunk.bytes);
      offsets = engine.scratch<std::uint64_t>(chunk.queries + 1);
      engine.from_host(symbols.data, view.symbols, chunk.bytes);
      engine.from_host(offsets.data, view.offsets, offsets.size * sizeof(std::uint64_t));
      view.symbols = symbols.data;
      view.offsets = offsets.data;
    }
    work_(lease, view, turn);
  }

  QueryView queries_;
  Work work_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t taken_ = 0, turns_ = 0, serving_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

std::vector<std::uint64_t> count_on(const Crew& crew, QueryView queries, const Request& request) {
  std::vector<std::uint64_t> counts(queries.size);
  ChunkQueue(queries, [&](const auto& lease, const ChunkView& chunk, const auto& turn) {
    Engine& engine = lease.engine();
    const auto found = engine.scratch<std::uint64_t>(chunk.queries);
    engine.count(lease.index(), chunk, request, found.data);
    engine.to_host(&counts[chunk.first_query], found.data, found.size * sizeof(std::uint64_t));
    turn.await();
    turn.pass_on();
  }).run(crew);
  return counts;
}

Results collect_on(const Crew& crew, QueryView queries, const Request& request,
                   Memory& result_memory) {
  HostResults results(queries.size, request.max_hits != 0, result_memory);
  ChunkQueue(queries, [&](const auto& lease, const ChunkView& chunk, const auto& turn) {
    lease.engine().search(lease.index(), chunk, request, [&](const Page& page, bool last) {
      turn.await();
      const PagePlace place = results.make_room(page);
      if (last) turn.pass_on();
      results.copy(lease.engine(), page, place);
    });
  }).run(crew);
  return results.take();
}

void page_on(const Crew& crew, QueryView queries, const Request& request, Memory& result_memory,
             const PageHandler& handler) {
  ChunkQueue(queries, [&](const auto& lease, const ChunkView& chunk, const auto& turn) {
    lease.engine().search(lease.index(), chunk, request, [&](const Page& page, bool) {
      const Page copy = copy_page(lease.engine(), page, result_memory);
      turn.await();
      handler(copy);
    });
    turn.pass_on();
  }).run(crew);
}

}  // namespace haystack::detail
