// Builds the map of a text's anchors and runs.
#pragma once

#include <cstdint>
#include <haystack/errors.hpp>
#include <limits>

#include "build/anchors.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

struct Anchors {
  Buffer<AnchorChunk> chunks;
  Buffer<Run> runs;
  AnchorMap map;
};

/// The map reaches into the separators past the text, where its last anchors may lie.
constexpr std::uint64_t anchor_chunks_for(std::uint64_t length) {
  return divide_up(length + head_length, 64);
}

struct AnchorCounts {
  std::uint64_t anchors, runs;

  HAYSTACK_HD AnchorCounts operator+(const AnchorCounts& other) const {
    return {anchors + other.anchors, runs + other.runs};
  }
};

/// Fills chunks `first` up to `last`, leaving in `runs_before` the number of runs that end there.
HAYSTACK_HD inline void mark_chunks(const SortText& text, std::uint64_t first, std::uint64_t last,
                                    AnchorChunk* chunks) {
  std::uint64_t postponed = first == 0 ? 1 : 0, was_periodic = 0;
  AnchorChunk chunk{};
  // One word of run-up is enough: no anchor is shared by 32 positions.
  for (std::uint64_t word = first == 0 ? 0 : 2 * first - 1; word < 2 * last; ++word) {
    const LongWindow window = text.long_window(32 * word);
    const std::uint64_t periodic = periodic_heads(window);
    const std::uint64_t changes = (periodic == ~0U ? 1 : anchor_changes(window)) | postponed;
    // A change within a run is carried, by addition, to the first position past it.
    const std::uint64_t carried = (changes & periodic) + periodic;
    const std::uint64_t ends = (periodic << 1 | was_periodic) & ~periodic & ~0U;
    postponed = carried >> 32;
    was_periodic = periodic >> 31;
    if (word % 2 == 0) chunk = {};
    chunk.firsts |= ((changes | carried) & ~periodic & ~0U) << (word % 2 * 32);
    chunk.runs_before += popcount(ends);
    if ((periodic | ends) != 0) chunk.touches_run = 1;
    if (word % 2 == 1 && word > 2 * first) chunks[word / 2] = chunk;
  }
}

HAYSTACK_HD inline Run run_ending_at(const SortText& text, std::uint64_t end) {
  const LongWindow last = text.long_window(end - 1);
  unsigned period = min_tested_period;
  while ((heads_of_period(last, period) & 1) == 0) ++period;
  const Symbol breaker = last.from(0).at(head_length);
  return {0, end, breaker, breaker > last.from(0).at(head_length - period)};
}

/// Records the starts and ends of runs that lie in one chunk.
HAYSTACK_HD inline void record_runs(const SortText& text, std::uint64_t chunk, Run* run) {
  const std::uint64_t first = 64 * chunk;
  const std::uint64_t periodic = periodic_heads(text.long_window(first)) |
                                 std::uint64_t{periodic_heads(text.long_window(first + 32))} << 32;
  const std::uint64_t before = chunk == 0 ? 0 : periodic_heads(text.long_window(first - 1)) & 1;
  for (std::uint64_t edges = periodic ^ (periodic << 1 | before); edges != 0; edges &= edges - 1) {
    const unsigned i = lowest_bit(edges);
    if ((periodic >> i & 1) != 0) {
      run->start = first + i;
    } else {
      const Run ending = run_ending_at(text, first + i);
      run->end = ending.end;
      run->breaker = ending.breaker;
      run->rises = ending.rises;
      ++run;
    }
  }
}

template <class Executor>
Anchors find_anchors(Executor& executor, const SortText& text) {
  const std::uint64_t count = anchor_chunks_for(text.length);
  Anchors anchors{executor.template allocate<AnchorChunk>(count + 1), {}, {}};
  AnchorChunk* const chunks = anchors.chunks.data;
  constexpr std::uint64_t stride = 4;
  executor.for_each(
      divide_up(count, stride),
      [=] HAYSTACK_HD(std::uint64_t i) {
        mark_chunks(text, i * stride, lesser(count, (i + 1) * stride), chunks);
      },
      64);
  const auto total = executor.template scan<AnchorCounts>(
      count + 1,
      [=] HAYSTACK_HD(std::uint64_t i) {
        return i == count ? AnchorCounts{}
                          : AnchorCounts{popcount(chunks[i].firsts), chunks[i].runs_before};
      },
      [=] HAYSTACK_HD(std::uint64_t i, AnchorCounts before, AnchorCounts) {
        if (i == count) chunks[i] = {};
        chunks[i].anchors_before = static_cast<std::uint32_t>(before.anchors);
        chunks[i].runs_before = before.runs & 0x7FFFFFFF;
      });
  if (total.anchors > std::numeric_limits<std::uint32_t>::max() || total.runs >> 31 != 0) {
    throw LimitError("the reference has too many short tandem repeats to index at its size");
  }

  // The separators past the text are a last run, which falls at the end of the map.
  anchors.runs = executor.zeroed(executor.template allocate<Run>(total.runs + 1));
  Run* const runs = anchors.runs.data;
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
    if (chunks[i].touches_run != 0) record_runs(text, i, runs + chunks[i].runs_before);
    if (i == count - 1) runs[total.runs].end = 64 * count;
  });
  anchors.map = {chunks, runs, count, total.anchors};
  return anchors;
}

}  // namespace haystack::detail
