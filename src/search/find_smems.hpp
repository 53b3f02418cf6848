// SMEMs by Gagie's forward-backward algorithm ("How to find long maximal exact matches and ignore
// short ones", 2024). A leftward extension from where the next SMEM must at least end finds the
// first place where it can start; a rightward one from there finds its end.
#pragma once

#include <cstdint>
#include <optional>

#include "search/pieces.hpp"

namespace haystack::detail {

/// The seeds of one piece, each linked to the one before.
struct alignas(8) SeedChain {
  std::uint32_t last, count;
};

/// Lanes claim slots in bulk, since an atomic add is slow when many contend for it.
struct SeedPool {
  static constexpr std::uint32_t claim = 8;

  Seed* seeds;
  std::uint64_t* claimed;
  std::uint64_t size;

  /// Only counts a seed that does not fit. `slot` is the lane's next.
  HAYSTACK_HD void append(Seed seed, SeedChain& chain, std::uint32_t& slot) const {
    if (slot % claim == 0) {
      slot = static_cast<std::uint32_t>(lesser(atomic_add(claimed, claim), size));
    }
    seed.previous = chain.last;
    chain = {slot++, chain.count + 1};
    if (chain.last < size) seeds[chain.last] = seed;
  }
};

template <class Extender>
struct SmemSearch {
  enum class Phase : std::uint8_t { fresh, rightward, leftward };

  struct State {
    Extender extender;
    SeedChain chain;
    std::uint32_t task, lane, slot, query;
    std::uint32_t piece_start, piece_end, query_end;
    std::uint32_t from;  ///< Where the present extension began.
    Phase phase;
  };

  SearchInput input;
  Demand demand;
  Pieces pieces;
  std::uint64_t first_piece;
  SeedPool pool;
  SeedChain* chains;

  HAYSTACK_HD bool start(State& state, std::uint64_t task, std::uint64_t lane) const {
    const Piece piece = pieces.at(input.batch, first_piece + task);
    state.chain = {};
    state.task = static_cast<std::uint32_t>(task);
    state.lane = static_cast<std::uint32_t>(lane);
    state.query = piece.query;
    state.piece_start = piece.start;
    state.piece_end = pieces.end(input.batch, first_piece + task);
    state.query_end = input.batch.end(piece.query);
    state.from = piece.start - (piece.start > input.batch.start(piece.query) ? 1 : 0);
    state.phase = Phase::fresh;
    Reading::rightward(state.from).prefetch_ahead(input.batch.symbols, 0);
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    if (state.phase != Phase::fresh && state.extender.step(input, demand)) return true;
    const std::uint32_t length = state.phase == Phase::fresh ? 0 : state.extender.length();
    // No SMEM that is still to be found starts before `first`, or has fewer symbols from there on.
    std::uint32_t first = state.from, needed = demand.length;
    bool rightward = state.phase == Phase::fresh;
    if (state.phase == Phase::leftward) {
      first -= length;
      rightward = length >= demand.length;
    } else if (state.phase == Phase::rightward) {
      if (length >= demand.length && first >= state.piece_start) {
        const Span hits = state.extender.span();
        pool.append(Seed{state.query, first, first + length, 0, hits}, state.chain, state.slot);
      }
      ++first;
      needed = greater(needed, length);
    }
    if (first >= state.piece_end || state.query_end - first < needed) {
      chains[state.task] = state.chain;
      return false;
    }
    state.phase = rightward ? Phase::rightward : Phase::leftward;
    state.from = rightward ? first : first + needed;
    state.extender.start(input, {state.from, rightward},
                         rightward ? state.query_end - first : needed, demand, state.lane);
    return true;
  }
};

/// Searches `tasks` pieces. Returns how many seeds they have; those are in `ordered` if they fit.
template <class Executor, class Extender>
std::uint64_t search_pieces(Executor& executor, SmemSearch<Extender> search, std::uint64_t tasks,
                            std::uint64_t lanes, const Buffer<Seed>& ordered) {
  lanes = std::min(lanes, lanes_for(executor, tasks, SeedPool::claim * sizeof(Seed)));
  const std::uint64_t capacity = ordered.size;
  const auto unordered = executor.template scratch<Seed>(
      (divide_up(capacity, SeedPool::claim) + lanes) * SeedPool::claim);
  const auto claimed = executor.zeroed(executor.template scratch<std::uint64_t>(1));
  const auto chain_buffer = executor.template scratch<SeedChain>(tasks);
  const SeedPool pool = search.pool = {unordered.data, claimed.data, unordered.size};
  const SeedChain* const chains = search.chains = chain_buffer.data;
  executor.run(tasks, lanes, search);

  Seed* const seeds = ordered.data;
  return executor.template scan<std::uint64_t>(
      tasks, [=] HAYSTACK_HD(std::uint64_t task) { return std::uint64_t{chains[task].count}; },
      [=] HAYSTACK_HD(std::uint64_t task, std::uint64_t before, std::uint64_t count) {
        if (*pool.claimed > pool.size || before + count > capacity) return;
        for (std::uint32_t slot = chains[task].last; count > 0; --count) {
          const Seed seed = pool.seeds[slot];
          seeds[before + count - 1] = seed;
          slot = seed.previous;
        }
      });
}

template <class Extender, class Executor>
void find_smems(Executor& executor, SearchInput input, const PackedBatch& packed,
                const Demand& demand, const SeedHandler& handle) {
  const std::uint64_t symbols = packed.end - packed.begin;
  std::optional<Stacks> stacks;
  if (!Extender::is_exact) {
    stacks.emplace(executor, input.batch.size + symbols / executor.tuning().piece_symbols, input);
  }
  const std::uint64_t lanes = stacks ? stacks->lanes : executor.max_lanes();
  PieceBuffers buffers;
  const Pieces pieces =
      cut_pieces<Extender>(executor, input, packed, demand.occurrences, lanes, buffers);
  const auto query_of = [&](std::uint64_t i) {
    return pieces.list != nullptr ? executor.read(pieces.list + i).query
                                  : static_cast<std::uint32_t>(i);
  };

  const std::uint64_t limit = SearchLimits(executor).seeds;
  const std::uint64_t expected = symbols / 48 + pieces.count;
  std::uint64_t capacity = std::min(limit, expected);
  std::uint64_t tasks = divide_up(pieces.count, divide_up(expected, capacity));
  for (std::uint64_t first = 0; first < pieces.count;) {
    tasks = std::min(tasks, pieces.count - first);
    const auto seeds = executor.template scratch<Seed>(capacity);
    const std::uint64_t count =
        search_pieces(executor, SmemSearch<Extender>{input, demand, pieces, first, {}, nullptr},
                      tasks, lanes, seeds);
    if (count > capacity) {
      capacity = tasks == 1 ? count : std::min(count, limit);
      if (count > limit) tasks = std::max<std::uint64_t>(tasks * limit / count * 3 / 4, 1);
      continue;
    }
    const std::uint64_t end = first + tasks;
    handle({seeds.data, count, query_of(first), query_of(end - 1), end == pieces.count});
    first = end;
    if (count < capacity / 4) tasks *= 2;
  }
}

}  // namespace haystack::detail
