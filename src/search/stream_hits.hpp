// The hits of a seed that has more than fit in memory. They are put in order by marking them in a
// map of the text, a stretch of it at a time.
#pragma once

#include <cstdint>
#include <functional>

#include "search/find_places.hpp"

namespace haystack::detail {

/// A field per place: 0, or one more than the hit's mismatches.
struct PlaceMap {
  std::uint64_t* words;
  std::uint64_t word_count, first_place;
  unsigned width;  ///< 1 or 4.

  HAYSTACK_HD std::uint64_t places() const { return word_count * 64 / width; }

  HAYSTACK_HD void mark(std::uint64_t key) const {
    const std::uint64_t i = (key >> Handle::mismatch_bits) - first_place;
    if (i < places()) set_packed(words, width, i, (key & low_bits(Handle::mismatch_bits)) + 1);
  }

  /// The lowest bit of each field that is not 0.
  HAYSTACK_HD std::uint64_t marked(std::uint64_t word) const {
    const std::uint64_t bits = words[word];
    return width == 1 ? bits : (bits | bits >> 1 | bits >> 2) & 0x1111111111111111;
  }

  /// Of a word's mark number `i`.
  HAYSTACK_HD std::uint64_t key(std::uint64_t word, std::uint64_t i) const {
    std::uint64_t marks = marked(word);
    for (; i > 0; --i) marks &= marks - 1;
    const unsigned bit = lowest_bit(marks);
    return (first_place + (64 * word + bit) / width) << Handle::mismatch_bits |
           ((words[word] >> bit & low_bits(width)) - 1);
  }
};

/// Takes the next keys in order.
using KeyHandler = std::function<void(const std::uint64_t* keys, std::uint64_t count)>;

/// `whole` is all the kept hits of one seed.
template <class Executor, class Walk>
void stream_hits(Executor& executor, SecondSearch<Walk> again, const HitWindow& whole,
                 bool with_mismatches, const KeyHandler& handle) {
  const std::uint64_t limit = SearchLimits(executor).hits;
  const auto space = executor.template scratch<std::uint64_t>(2 * limit);
  const SortArrays arrays{space.data, space.data + limit, nullptr, nullptr};
  const auto paused = executor.template scratch<typename SpanSearch<Walk>::State>(1);
  again.paused = paused.data;

  const std::uint64_t places = 2 * again.input.index.strand_length;
  const unsigned width = with_mismatches ? 4 : 1;
  const std::uint64_t words =
      std::min(divide_up(places * width, 64), std::max<std::uint64_t>(2 * limit, 1024));
  const auto map_buffer = executor.template scratch<std::uint64_t>(words);
  const auto offset_buffer = executor.template scratch<std::uint64_t>(words + 1);
  std::uint64_t* const offsets = offset_buffer.data;
  for (PlaceMap map{map_buffer.data, words, 0, width}; map.first_place < places;
       map.first_place += map.places()) {
    executor.zeroed(map_buffer);
    for (std::uint64_t done = 0; done < whole.count; done += limit) {
      const HitWindow window{whole.seeds, whole.first_hits, 1, whole.first + done,
                             std::min(limit, whole.count - done)};
      find_places(executor, again, window, arrays);
      executor.for_each(window.count,
                        [=] HAYSTACK_HD(std::uint64_t i) { map.mark(arrays.keys[i]); });
    }
    const auto marks = executor.template scan<std::uint64_t>(
        words + 1,
        [=] HAYSTACK_HD(std::uint64_t w) {
          return std::uint64_t{w < words ? popcount(map.marked(w)) : 0};
        },
        [=]
        HAYSTACK_HD(std::uint64_t w, std::uint64_t before, std::uint64_t) { offsets[w] = before; });
    for (std::uint64_t done = 0; done < marks; done += limit) {
      const std::uint64_t count = std::min(limit, marks - done);
      executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
        const std::uint64_t word = segment_of(offsets, words, done + i);
        arrays.keys[i] = map.key(word, done + i - offsets[word]);
      });
      handle(arrays.keys, count);
    }
  }
}

}  // namespace haystack::detail
