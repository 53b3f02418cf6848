// One seed for each whole query.
#pragma once

#include <cstdint>

#include "search/extension.hpp"
#include "search/pattern_walk.hpp"

namespace haystack::detail {

HAYSTACK_HD inline Seed whole_query(const Batch& batch, std::uint64_t query) {
  return {static_cast<std::uint32_t>(query), batch.start(query), batch.end(query), 0, {}};
}

/// `store(query, span)` takes each query's hits.
template <class Store>
struct ExactPatternSearch {
  struct State {
    Extension extension;
    std::uint32_t query, length;
  };

  SearchInput input;
  Store store;

  HAYSTACK_HD bool start(State& state, std::uint64_t query, std::uint64_t lane) const {
    const Seed seed = whole_query(input.batch, query);
    state.query = seed.query;
    state.length = seed.end - seed.start;
    state.extension.start(input, Reading::leftward(seed.end), state.length, {state.length, 1},
                          lane);
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    if (state.extension.step(input, {state.length, 1})) return true;
    const bool whole = state.length != 0 && state.extension.length() == state.length;
    store(input.batch, state.query, whole ? state.extension.span() : Span{});
    return false;
  }
};

struct StoreSeeds {
  Seed* seeds;

  HAYSTACK_HD void operator()(const Batch& batch, std::uint64_t query, const Span& hits) const {
    Seed seed = whole_query(batch, query);
    seed.hits = hits;
    seeds[query] = seed;
  }
  HAYSTACK_HD void add(std::uint64_t query, const Span& hits) const {
    seeds[query].hits.add_atomically(hits);
  }
};

struct StoreCounts {
  std::uint64_t* counts;

  HAYSTACK_HD void operator()(const Batch& /*batch*/, std::uint64_t query, const Span& hits) const {
    counts[query] = hits.count;
  }
  HAYSTACK_HD void add(std::uint64_t query, const Span& hits) const {
    atomic_add(counts + query, hits.count);
  }
};

template <class Store>
struct SchemePatternSearch {
  struct State {
    PatternWalk walk;
    Span hits;
    std::uint32_t query;
  };

  SearchInput input;
  Scheme scheme;
  Store store;

  HAYSTACK_HD bool start(State& state, std::uint64_t task, std::uint64_t lane) const {
    const Seed seed = whole_query(input.batch, task / scheme.tasks());
    if (seed.start == seed.end) return false;
    state.query = seed.query;
    state.hits = {};
    state.walk.start(input, scheme, seed, static_cast<std::uint32_t>(task % scheme.tasks()), lane);
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    const Outcome outcome = state.walk.step(input, scheme);
    if (outcome == Outcome::found) state.hits.add(state.walk.span());
    if (outcome == Outcome::done && state.hits.count != 0) store.add(state.query, state.hits);
    return outcome != Outcome::done;
  }
};

template <class Executor, class Store>
void find_patterns(Executor& executor, SearchInput input, bool exact, unsigned mismatches,
                   const Store& store) {
  const Batch batch = input.batch;
  if (exact && mismatches == 0) {
    return executor.run(batch.size, batch.size, ExactPatternSearch<Store>{input, store});
  }
  executor.for_each(batch.size, [=] HAYSTACK_HD(std::uint64_t query) { store(batch, query, {}); });
  const UploadedScheme uploaded(executor, mismatches, batch.size);
  const std::uint64_t tasks = std::uint64_t{batch.size} * uploaded.scheme.tasks();
  const Stacks stacks(executor, tasks, input);
  executor.run(tasks, stacks.lanes, SchemePatternSearch<Store>{input, uploaded.scheme, store});
}

}  // namespace haystack::detail
