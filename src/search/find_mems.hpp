// MEMs, from a walk at every query position. The spans of one interval come in no useful order and
// in any number, so they are summed in a hash table.
#pragma once

#include <bit>
#include <cstdint>

#include "search/mem_walk.hpp"

namespace haystack::detail {

struct MemTable {
  struct Slot {
    std::uint64_t interval;  ///< Start and end, in 32 bits each; 0 while it is free.
    Span hits;
  };

  Slot* slots;
  std::uint64_t* overflowed;
  std::uint64_t size;

  /// False if the table is too full.
  HAYSTACK_HD bool add(std::uint64_t interval, const Span& hits) const {
    constexpr unsigned max_probes = 64;
    std::uint64_t hash = interval * 0x9E3779B97F4A7C15;
    hash = ((hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >> 32) * size >> 32;
    for (unsigned probe = 0; probe < max_probes; ++probe, hash = hash + 1 < size ? hash + 1 : 0) {
      const std::uint64_t held = atomic_exchange_if(&slots[hash].interval, 0, interval);
      if (held != 0 && held != interval) continue;
      slots[hash].hits.add_atomically(hits);
      return true;
    }
    atomic_or(overflowed, 1);
    return false;
  }
};

struct MemSearch {
  struct State {
    MemWalk walk;
    std::uint32_t start;
    std::uint32_t query, query_end;  ///< Kept from task to task, to spare a search.
  };

  SearchInput input;
  std::uint32_t first_position, min_length;
  MemTable table;

  HAYSTACK_HD bool start(State& state, std::uint64_t task, std::uint64_t lane) const {
    if (atomic_load(table.overflowed) != 0) return false;
    const auto start = static_cast<std::uint32_t>(first_position + task);
    if (start < state.start || start >= state.query_end) {
      state.query = input.batch.query_at(start);
      state.query_end = input.batch.end(state.query);
    }
    state.start = start;
    if (state.query_end - start < min_length) return false;
    state.walk.start(input, {true}, {state.query, start, start + min_length, 0, {}}, 0, lane);
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    const Outcome outcome = state.walk.step(input, {true});
    if (outcome != Outcome::found) return outcome == Outcome::working;
    const std::uint64_t start = state.start;
    return table.add(start << 32 | (start + state.walk.length()), state.walk.span());
  }
};

/// The table's intervals, in order.
template <class Executor>
Buffer<Seed> sorted_seeds(Executor& executor, const Batch& batch, const MemTable& table) {
  const auto space = executor.template scratch<std::uint64_t>(4 * table.size);
  SortArrays arrays{space.data, space.data + table.size, space.data + 2 * table.size,
                    space.data + 3 * table.size};
  const auto count = executor.template scan<std::uint64_t>(
      table.size,
      [=] HAYSTACK_HD(std::uint64_t i) { return std::uint64_t{table.slots[i].interval != 0}; },
      [=] HAYSTACK_HD(std::uint64_t i, std::uint64_t before, std::uint64_t used) {
        if (used == 0) return;
        arrays.keys[before] = table.slots[i].interval;
        arrays.values[before] = i;
      });
  executor.sort(arrays, count, 64, 64);
  auto buffer = executor.template scratch<Seed>(count);
  Seed* const seeds = buffer.data;
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
    const MemTable::Slot slot = table.slots[arrays.values[i]];
    const auto start = static_cast<std::uint32_t>(slot.interval >> 32);
    seeds[i] = {batch.query_at(start), start, static_cast<std::uint32_t>(slot.interval), 0,
                slot.hits};
  });
  return buffer;
}

template <class Executor>
void find_mems(Executor& executor, SearchInput input, const PackedBatch& packed,
               std::uint32_t min_length, const SeedHandler& handle) {
  const Batch batch = input.batch;
  const std::uint64_t symbols = packed.end - packed.begin;
  if (symbols == 0) return handle({nullptr, 0, 0, batch.size - 1, true});
  const Stacks stacks(executor, symbols, input);
  const auto word = executor.template scratch<std::uint64_t>(1);
  std::uint64_t* const answer = word.data;

  // A round that overflows is wasted, so the rounds start small and grow with their table.
  const std::uint64_t limit = SearchLimits(executor).seeds;
  std::uint64_t slots = std::min(limit, 4 * std::min(symbols, 16 * executor.max_lanes()));
  std::uint64_t tasks = slots;
  std::uint32_t first_query = 0;
  for (std::uint64_t first = packed.begin; first < packed.end;) {
    tasks = std::min(tasks, packed.end - first);
    const auto table_buffer = executor.zeroed(executor.template scratch<MemTable::Slot>(slots));
    const MemTable table{table_buffer.data, executor.zeroed(word).data, slots};
    executor.run(tasks, stacks.lanes,
                 MemSearch{input, static_cast<std::uint32_t>(first), min_length, table});
    if (executor.read(table.overflowed) != 0) {
      slots = tasks == 1 ? 2 * slots : std::min(4 * slots, limit);
      tasks = divide_up(tasks, 2);
      continue;
    }
    const Buffer<Seed> seeds = sorted_seeds(executor, batch, table);
    first += tasks;
    const bool last = first == packed.end;
    executor.for_each(1, [=] HAYSTACK_HD(std::uint64_t) {
      *answer = last ? batch.size - 1 : batch.query_at(first - 1);
    });
    const auto last_query = static_cast<std::uint32_t>(executor.read(answer));
    handle({seeds.data, seeds.size, first_query, last_query, last});
    first_query = last_query;
    if (seeds.size > slots / 8) slots = std::max(slots, std::min(2 * slots, limit));
    if (seeds.size <= slots / 4) tasks *= 2;
  }
}

}  // namespace haystack::detail
