// From seeds to the places of their hits, one task per hit, so that no seed stalls the others.
//
// A cap keeps a seed's first hits in the order of its spans and their rows, which depends on
// nothing but the reference and the query.
#pragma once

#include <cstdint>
#include <haystack/core/row_walk.hpp>

#include "search/mem_walk.hpp"
#include "search/pattern_walk.hpp"

namespace haystack::detail {

/// Consecutive hits of consecutive seeds. Hits are numbered through a whole list of seeds.
struct HitWindow {
  const Seed* seeds;
  const std::uint64_t* first_hits;  ///< One per seed, and the end.
  std::uint64_t seed_count;
  std::uint64_t first, count;
};

/// A hit's key is its seed's number in the window, its row or place, and its mismatches.
inline constexpr std::uint64_t max_window_seeds = std::uint64_t{1} << (64 - Handle::key_bits);

/// Each span is noted at its first hit only.
struct SpanHeads {
  HitWindow window;
  std::uint64_t* keys;
  Handle::Kind* kinds;  ///< `none` at the other hits.

  HAYSTACK_HD void note(std::uint64_t seed, std::uint64_t hit, const Span& span) const {
    const std::uint64_t first = greater(hit, window.first);
    if (first >= lesser(hit + span.count, end_of(seed))) return;
    keys[first - window.first] =
        seed << Handle::key_bits | (span.handle.key() + ((first - hit) << Handle::mismatch_bits));
    kinds[first - window.first] = span.handle.kind();
  }

  HAYSTACK_HD std::uint64_t end_of(std::uint64_t seed) const {
    return lesser(window.first_hits[seed + 1], window.first + window.count);
  }
};

/// Searches again for the seeds whose hits are scattered.
template <class Walk>
struct SpanSearch {
  struct State {
    Walk walk;
    std::uint64_t seed;
    std::uint64_t hit;  ///< The next, if the walk is a whole one.
    bool whole, resumed;
  };

  SearchInput input;
  typename Walk::Plan plan;
  SpanHeads heads;
  std::uint64_t* listed;  ///< Per seed: its hits so far, where tasks share them.
  State* paused;          ///< For a seed that outlasts the window, which then has no other.

  HAYSTACK_HD bool start(State& state, std::uint64_t task, std::uint64_t lane) const {
    const HitWindow& window = heads.window;
    state.seed = task / plan.tasks();
    const Seed seed = window.seeds[state.seed];
    const auto part = static_cast<std::uint32_t>(task % plan.tasks());
    state.hit = window.first_hits[state.seed];
    state.whole =
        state.hit < window.first || state.hit + seed.hits.count > heads.end_of(state.seed);
    if (!seed.hits.handle.scattered() || (state.whole && part != 0)) return false;
    const bool resumed = state.hit < window.first;
    if (resumed) {
      state = *paused;
    } else {
      state.walk.start(input, plan, seed, state.whole ? whole_task : part, lane);
    }
    state.resumed = resumed;
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    const Outcome outcome = state.resumed ? Outcome::found : state.walk.step(input, plan);
    state.resumed = false;
    if (outcome != Outcome::found) return outcome == Outcome::working;
    const Span& span = state.walk.span();
    if (!state.whole) {
      heads.note(state.seed, state.hit + atomic_add(listed + state.seed, span.count), span);
      return true;
    }
    heads.note(state.seed, state.hit, span);
    if (state.hit + span.count >= heads.end_of(state.seed)) {
      if (paused != nullptr) *paused = state;
      return false;
    }
    state.hit += span.count;
    return true;
  }
};

/// Gives every hit its key with the place in it.
struct PlaceSearch {
  struct State {
    RowWalk walk;
    std::uint64_t hit, key;
    Handle::Kind kind;
  };

  IndexParts index;
  SpanHeads heads;
  const std::uint32_t* head_of;
  std::uint64_t* keys;

  HAYSTACK_HD bool start(State& state, std::uint64_t hit, std::uint64_t /*lane*/) const {
    const std::uint32_t head = head_of[hit];
    state.hit = hit;
    state.kind = heads.kinds[head];
    state.key = heads.keys[head];
    if (state.kind == Handle::Kind::place) {
      keys[hit] = state.key;
      return false;
    }
    std::uint64_t row = (Handle{state.key}.key() >> Handle::mismatch_bits) + (hit - head);
    if (state.kind == Handle::Kind::preceded_rows && row < 2 * index.sequence_count) {
      // By rank among the separators, the final one comes where the text begins; its row is 0.
      const std::uint64_t wrapped =
          index.bwt[1].lf_rare(index.bwt[1].whole_text_row, symbol::separator);
      if (row <= wrapped) row = row == wrapped ? 0 : row + 1;
    }
    state.walk.start(bwt_of(state), row);
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    const Bwt& bwt = bwt_of(state);
    if (state.walk.step(bwt)) return true;
    std::uint64_t position = state.walk.position();
    if (state.kind == Handle::Kind::preceded_rows && ++position == bwt.text_start + bwt.rows) {
      position = bwt.text_start;
    }
    const Seed& seed = heads.window.seeds[state.key >> Handle::key_bits];
    const std::uint64_t place =
        index.place(position, seed.end - seed.start, state.kind != Handle::Kind::rows);
    constexpr std::uint64_t value_mask =
        low_bits(Handle::key_bits) - low_bits(Handle::mismatch_bits);
    keys[state.hit] = (state.key & ~value_mask) | place << Handle::mismatch_bits;
    return false;
  }

  HAYSTACK_HD const Bwt& bwt_of(const State& state) const {
    return index.bwt[state.kind == Handle::Kind::rows ? 0 : 1];
  }
};

/// How to search again for scattered hits. `Walk` is the one that can find them.
template <class Walk>
struct SecondSearch {
  SearchInput input;
  typename Walk::Plan plan;
  std::uint64_t lanes;  ///< 0 if no seed can be scattered.
  typename SpanSearch<Walk>::State* paused;
};

/// `keys` and `spare_keys` have room for the window's hits; the first gets them, in no order
/// within a seed.
template <class Executor, class Walk>
void find_places(Executor& executor, const SecondSearch<Walk>& again, const HitWindow& window,
                 const SortArrays& arrays) {
  const auto kinds = executor.zeroed(executor.template scratch<Handle::Kind>(window.count));
  const SpanHeads heads{window, arrays.spare_keys, kinds.data};
  executor.for_each(window.seed_count, [=] HAYSTACK_HD(std::uint64_t seed) {
    const Span hits = window.seeds[seed].hits;
    if (!hits.handle.scattered()) heads.note(seed, window.first_hits[seed], hits);
  });
  if (again.lanes != 0) {
    const auto listed =
        executor.zeroed(executor.template scratch<std::uint64_t>(window.seed_count));
    executor.run(window.seed_count * again.plan.tasks(), again.paused != nullptr ? 1 : again.lanes,
                 SpanSearch<Walk>{again.input, again.plan, heads, listed.data, again.paused});
  }
  const auto head_buffer = executor.template scratch<std::uint32_t>(window.count);
  std::uint32_t* const head_of = head_buffer.data;
  executor.template scan<Latest>(
      window.count,
      [=]
      HAYSTACK_HD(std::uint64_t i) { return Latest::of(i, heads.kinds[i] != Handle::Kind::none); },
      [=] HAYSTACK_HD(std::uint64_t i, Latest before, Latest own) {
        head_of[i] = (before + own).index;
      });
  executor.run(window.count, window.count,
               PlaceSearch{again.input.index, heads, head_of, arrays.keys});
}

}  // namespace haystack::detail
