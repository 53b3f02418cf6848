// From lists of seeds to pages of results.
#pragma once

#include <bit>
#include <cstdint>

#include "search/page_sink.hpp"
#include "search/request.hpp"
#include "search/stream_hits.hpp"

namespace haystack::detail {

/// The seeds of one page, and what goes with them.
struct PageCut {
  std::uint64_t first_seed, end_seed;
  std::uint64_t first_hit, end_hit;
  std::uint32_t first_query, last_query;
};

/// As many seeds from `first` on as fit, and at least one. `first_hits` is null without hits.
HAYSTACK_HD inline PageCut cut_page(const SeedList& list, const std::uint64_t* first_hits,
                                    std::uint64_t first, std::uint64_t max_seeds,
                                    std::uint64_t max_hits) {
  const auto first_hit = [=](std::uint64_t seed) {
    return first_hits != nullptr ? first_hits[seed] : 0;
  };
  const std::uint64_t fitting = first_where(
      lesser(max_seeds, list.count - first),
      [&](std::uint64_t i) { return first_hit(first + i + 1) - first_hit(first) > max_hits; });
  const std::uint64_t end = first + greater(fitting, std::uint64_t{1});
  PageCut cut{first, end, first_hit(first), first_hit(end), list.first_query, list.last_query};
  if (first > 0) cut.first_query = list.seeds[first].query;
  if (end < list.count) {
    cut.last_query = greater(list.seeds[end].query, list.seeds[end - 1].query + 1) - 1;
  }
  return cut;
}

/// `keys` are sorted. The page's spans are valid until `sink` returns.
template <class Executor>
void write_page(Executor& executor, const SearchInput& input, const SeedList& list,
                const PageCut& cut, const std::uint64_t* first_hits, const std::uint64_t* keys,
                std::uint64_t hit_count, Page page, const PageSink& sink) {
  const Seed* const seeds = list.seeds + cut.first_seed;
  const std::uint64_t count = cut.end_seed - cut.first_seed;
  const std::uint64_t queries = cut.last_query - cut.first_query + 1;
  const auto offset_buffer = executor.template scratch<std::uint64_t>(queries + 1);
  const auto match_buffer = executor.template scratch<Match>(count);
  std::uint64_t* const match_offsets = offset_buffer.data;
  Match* const matches = match_buffer.data;
  const Batch batch = input.batch;
  executor.for_each(queries + 1, [=] HAYSTACK_HD(std::uint64_t q) {
    match_offsets[q] =
        first_where(count, [&](std::uint64_t i) { return seeds[i].query >= cut.first_query + q; });
  });
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
    const std::uint32_t origin = batch.start(seeds[i].query);
    matches[i] = {seeds[i].start - origin, seeds[i].end - origin, seeds[i].hits.count};
  });
  page.first_query += cut.first_query;
  page.match_offsets = {match_offsets, queries + 1};
  page.matches = {matches, count};

  const bool ends_list =
      cut.end_seed == list.count && page.earlier_hits + hit_count == cut.end_hit - cut.first_hit;
  if (first_hits == nullptr) return sink(page, ends_list && list.ends_batch);
  const auto hit_offset_buffer = executor.template scratch<std::uint64_t>(count + 1);
  const auto hit_buffer = executor.template scratch<Hit>(hit_count);
  std::uint64_t* const hit_offsets = hit_offset_buffer.data;
  Hit* const hits = hit_buffer.data;
  const IndexParts index = input.index;
  executor.for_each(count + 1, [=] HAYSTACK_HD(std::uint64_t i) {
    hit_offsets[i] = lesser(first_hits[cut.first_seed + i] - cut.first_hit, hit_count);
  });
  executor.for_each(hit_count, [=] HAYSTACK_HD(std::uint64_t i) {
    const std::uint64_t key = Handle{keys[i]}.key();
    hits[i] = index.hit_at(key >> Handle::mismatch_bits, key & low_bits(Handle::mismatch_bits));
  });
  page.hit_offsets = {hit_offsets, count + 1};
  page.hits = {hits, hit_count};
  sink(page, ends_list && list.ends_batch);
}

/// `first_query` is the number of the batch's first query among the caller's.
template <class Executor, class Walk>
void write_pages(Executor& executor, const SecondSearch<Walk>& again, const Request& request,
                 const SeedList& list, std::uint64_t first_query, const PageSink& sink) {
  const SearchLimits limits(executor);
  const std::uint64_t max_seeds = std::min(limits.seeds, max_window_seeds), cap = request.max_hits;
  Buffer<std::uint64_t> hit_numbers;
  if (cap != 0) hit_numbers = executor.template scratch<std::uint64_t>(list.count + 1);
  std::uint64_t* const first_hits = hit_numbers.data;
  const auto all_hits_kept = executor.template scan<std::uint64_t>(
      hit_numbers.size,
      [=] HAYSTACK_HD(std::uint64_t i) {
        return i < list.count ? lesser(list.seeds[i].hits.count, cap) : 0;
      },
      [=] HAYSTACK_HD(std::uint64_t i, std::uint64_t before, std::uint64_t) {
        first_hits[i] = before;
      });

  const auto cut_buffer = executor.template scratch<PageCut>(1);
  PageCut* const next_cut = cut_buffer.data;
  Page page;
  page.first_query = first_query;
  std::uint64_t first = 0;
  do {
    PageCut cut{0, list.count, 0, all_hits_kept, list.first_query, list.last_query};
    if (list.count > max_seeds || all_hits_kept > limits.hits) {
      executor.for_each(1, [=] HAYSTACK_HD(std::uint64_t) {
        *next_cut = cut_page(list, first_hits, first, max_seeds, limits.hits);
      });
      cut = executor.read(next_cut);
    }
    const auto write = [&](const std::uint64_t* keys, std::uint64_t count) {
      write_page(executor, again.input, list, cut, first_hits, keys, count, page, sink);
      page.earlier_hits += count;
    };
    const std::uint64_t seeds = cut.end_seed - first, hits = cut.end_hit - cut.first_hit;
    if (hits == 0) {
      write(nullptr, 0);
    } else if (const HitWindow window{list.seeds + first, first_hits + first, seeds, cut.first_hit,
                                      hits};
               hits > limits.hits) {
      // Queries without seeds go with the first of these pages or with the last.
      const std::uint32_t query = executor.read(window.seeds).query, last_query = cut.last_query;
      stream_hits(executor, again, window, request.mismatches != 0,
                  [&](const std::uint64_t* keys, std::uint64_t count) {
                    cut.last_query = page.earlier_hits + count == hits ? last_query : query;
                    write(keys, count);
                    cut.first_query = query;
                  });
    } else {
      const auto space = executor.template scratch<std::uint64_t>(2 * hits);
      SortArrays arrays{space.data, space.data + hits, nullptr, nullptr};
      find_places(executor, again, window, arrays);
      const auto seed_bits = static_cast<unsigned>(std::bit_width(seeds - 1));
      executor.sort(arrays, hits, Handle::key_bits + seed_bits, Handle::key_bits);
      write(arrays.keys, hits);
    }
    page.earlier_hits = 0;
    first = cut.end_seed;
  } while (first < list.count);
}

}  // namespace haystack::detail
