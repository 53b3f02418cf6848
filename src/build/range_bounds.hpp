// Cuts the suffix order into ranges of even size. The bounds are whole suffixes, drawn from a
// sorted sample, so a range can begin and end in the middle of a run of N.
#pragma once

#include <cstdint>

#include "build/range_sort.hpp"

namespace haystack::detail {

/// The head key, then the tie keys.
struct RangeBound {
  std::uint64_t keys[1 + max_tie_keys];
};

struct RangeFinder {
  static constexpr unsigned bucket_bases = 7, bucket_shift = 62 - 2 * bucket_bases;
  static constexpr std::uint64_t buckets = (std::uint64_t{1} << 2 * bucket_bases) + 1;

  const RangeBound* bounds;  ///< Range r runs from bound r up to bound r + 1.
  /// By the top bits of a head key: how many bounds lie in earlier buckets.
  const std::uint32_t* bounds_before;

  HAYSTACK_HD std::uint32_t range_of(const SuffixKeys& keys, const KeyedEntry& suffix) const {
    const std::uint32_t first = bounds_before[suffix.head_key >> bucket_shift];
    const std::uint32_t last = bounds_before[(suffix.head_key >> bucket_shift) + 1];
    return (first == last ? last : bounds_up_to(keys, suffix, first, last)) - 1;
  }

 private:
  /// Narrows the bounds that equal the suffix so far, one key at a time.
  HAYSTACK_HD std::uint32_t bounds_up_to(const SuffixKeys& keys, const KeyedEntry& suffix,
                                         std::uint64_t first, std::uint64_t last) const {
    std::uint64_t key = suffix.head_key;
    for (unsigned level = 0;; ++level) {
      const RangeBound* const from = bounds + first;
      const std::uint64_t up_to =
          first_where(last - first, [=](std::uint64_t i) { return from[i].keys[level] > key; });
      last = first + up_to;
      if (up_to == 0 || from[up_to - 1].keys[level] != key || level == max_tie_keys) {
        return static_cast<std::uint32_t>(last);
      }
      first += first_where(up_to, [=](std::uint64_t i) { return from[i].keys[level] >= key; });
      key = keys.tie_key(suffix.entry, level);
    }
  }
};

struct RangeBounds {
  Buffer<RangeBound> bounds;
  Buffer<std::uint32_t> bounds_before;

  RangeFinder finder() const { return {bounds.data, bounds_before.data}; }
};

template <class Executor, class Suffixes>
RangeBounds choose_bounds(Executor& executor, const SortSpace& space, const Suffixes& suffixes,
                          std::uint64_t ranges) {
  // With this many samples a range, its size is known to about 2%.
  const std::uint64_t samples = lesser(2048 * ranges, space.capacity);
  const std::uint64_t total = suffixes.count();
  std::uint64_t* const marks = space.arrays().values;
  executor.for_each(samples, [=] HAYSTACK_HD(std::uint64_t i) {
    // One from each stratum, at a scattered place, so that no period in the text skews them.
    const std::uint64_t first = i * total / samples, size = (i + 1) * total / samples - first;
    const std::uint64_t scatter = (i * i + i + 1) * 0x9E3779B97F4A7C15 >> 24;
    marks[i] = suffixes.mark_number(first + scatter % size);
  });
  fetch_heads(executor, space, suffixes, samples, 0);
  const SuffixKeys keys = suffixes.keys;
  const std::uint64_t* const sorted = sort_range(executor, space, keys, samples, head_key_bits);

  RangeBounds chosen{executor.template allocate<RangeBound>(ranges + 1),
                     executor.template allocate<std::uint32_t>(RangeFinder::buckets + 1)};
  RangeBound* const bounds = chosen.bounds.data;
  executor.for_each(ranges + 1, [=] HAYSTACK_HD(std::uint64_t r) {
    bounds[r] = {{r == 0 ? 0 : low_bits(head_key_bits)}};
    if (r == 0 || r == ranges) return;
    const Entry entry{sorted[r * samples / ranges]};
    bounds[r].keys[0] = head_key(keys.text.window(entry.position()));
    for (unsigned level = 0; level < max_tie_keys; ++level) {
      bounds[r].keys[level + 1] = keys.tie_key(entry, level);
    }
  });
  std::uint32_t* const bounds_before = chosen.bounds_before.data;
  executor.for_each(RangeFinder::buckets + 1, [=] HAYSTACK_HD(std::uint64_t bucket) {
    bounds_before[bucket] = static_cast<std::uint32_t>(first_where(ranges, [=](std::uint64_t r) {
      return bounds[r].keys[0] >> RangeFinder::bucket_shift >= bucket;
    }));
  });
  return chosen;
}

}  // namespace haystack::detail
