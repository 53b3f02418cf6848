#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "cpu/dispatch.hpp"
#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

constexpr std::uint64_t line_items = 8;
constexpr std::uint64_t insertion_limit = 20;
constexpr unsigned cached_digit_bits = 12;
/// Out of cache, each bucket is a stream of writes, and the processor keeps up with only so many.
constexpr unsigned streamed_digit_bits = 9;
constexpr std::uint64_t cached_limit = std::uint64_t{1} << 16;

template <bool with_values>
struct Items {
  std::uint64_t *keys, *values;

  Items operator+(std::uint64_t offset) const {
    return {keys + offset, with_values ? values + offset : nullptr};
  }

  void set(std::uint64_t i, const Items& from, std::uint64_t j) const {
    keys[i] = from.keys[j];
    if constexpr (with_values) values[i] = from.values[j];
  }

  void prefetch_item(std::uint64_t i) const {
    prefetch(keys + i);
    if constexpr (with_values) prefetch(values + i);
  }

  void copy_from(const Items& from, std::uint64_t count) const {
    if (keys == from.keys) return;
    std::memcpy(keys, from.keys, count * sizeof(std::uint64_t));
    if constexpr (with_values) std::memcpy(values, from.values, count * sizeof(std::uint64_t));
  }
};

struct KeyBounds {
  std::uint64_t least = unlimited, greatest = 0;

  KeyBounds with(const KeyBounds& other) const {
    return {std::min(least, other.least), std::max(greatest, other.greatest)};
  }
};

KeyBounds bounds_of(const std::uint64_t* keys, std::uint64_t count) {
  KeyBounds bounds;
  for (std::uint64_t i = 0; i < count; ++i) bounds = bounds.with({keys[i], keys[i]});
  return bounds;
}

/// The top bits of a key's distance from the least one.
struct Digit {
  std::uint64_t least;
  unsigned shift;
  std::uint32_t values;

  Digit(const KeyBounds& bounds, unsigned bits)
      : least(bounds.least),
        shift(std::max(static_cast<unsigned>(std::bit_width(bounds.greatest - least)), bits) -
              bits),
        values((*this)(bounds.greatest) + 1) {}

  std::uint32_t operator()(std::uint64_t key) const {
    return static_cast<std::uint32_t>((key - least) >> shift);
  }

  KeyBounds bounds_of_value(std::uint64_t value) const {
    const std::uint64_t first = least + (value << shift);
    return {first, first + std::min(low_bits(shift), unlimited - first)};
  }
};

template <bool with_values>
void insertion_sort(Items<with_values> from, Items<with_values> to, std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i) {
    std::uint64_t key = from.keys[i], value = with_values ? from.values[i] : 0;
    std::uint64_t j = i;
    for (; j > 0 && to.keys[j - 1] > key; --j) to.set(j, to, j - 1);
    to.set(j, {&key, &value}, 0);
  }
}

/// Sorts `from` into `to`, which is either `from` or `spare`. Known bounds save a pass, but may be
/// too wide to split the keys at all, so they are handed down only when the keys were well spread.
template <bool with_values>
__attribute__((noinline)) void sort_serially(Items<with_values> from, Items<with_values> spare,
                                             Items<with_values> to, std::uint64_t count,
                                             std::optional<KeyBounds> known = {}) {
  const KeyBounds bounds = known ? *known : bounds_of(from.keys, count);
  if (bounds.least == bounds.greatest) return to.copy_from(from, count);
  run_natively([=] {
    const auto size_bits = static_cast<unsigned>(std::bit_width(count));
    const bool streamed = count > cached_limit;
    const Digit digit(bounds,
                      streamed ? streamed_digit_bits : std::min(size_bits, cached_digit_bits));
    std::array<std::uint32_t, 1U << cached_digit_bits> ends;
    std::array<std::uint16_t, 1U << cached_digit_bits> large;
    std::fill_n(ends.begin(), digit.values, 0);
    for (std::uint64_t line = 0; line < count; line += line_items) {
      // Scattered writes to lines that are not in cache would each wait.
      from.prefetch_item(std::min(line + 16 * line_items, count));
      spare.prefetch_item(line);
      for (std::uint64_t i = line; i < std::min(line + line_items, count); ++i)
        ++ends[digit(from.keys[i])];
    }
    std::uint32_t large_count = 0;
    for (std::uint32_t d = 0, total = 0; d < digit.values; ++d) {
      if (ends[d] > insertion_limit) [[unlikely]]
        large[large_count++] = static_cast<std::uint16_t>(d);
      total += std::exchange(ends[d], total);
    }
    for (std::uint64_t i = 0; i < count; ++i) spare.set(ends[digit(from.keys[i])]++, from, i);

    // Neighbouring small buckets are finished together, in one pass of insertion.
    std::uint64_t done = 0;
    for (const std::uint16_t d : std::span(large).first(large_count)) {
      const std::uint64_t begin = d == 0 ? 0 : ends[d - 1], size = ends[d] - begin;
      insertion_sort(spare + done, to + done, begin - done);
      sort_serially(
          spare + begin, from + begin, to + begin, size,
          streamed && size < count / 16 ? std::optional(digit.bounds_of_value(d)) : std::nullopt);
      done = ends[d];
    }
    insertion_sort(spare + done, to + done, count - done);
  });
}

template <bool with_values>
void sort_part(Items<with_values> from, Items<with_values> spare, Items<with_values> to,
               std::uint64_t count, std::optional<KeyBounds> known = {}) {
  if (count <= insertion_limit) return insertion_sort(from, to, count);
  sort_serially(from, spare, to, count, known);
}

template <bool with_values>
class ParallelSort {
 public:
  using Array = Items<with_values>;

  ParallelSort(std::uint64_t count, unsigned threads)
      : threads_(threads), serial_limit_(std::max(cached_limit, count / threads / 4)) {}

  void sort(Array from, Array spare, Array to, std::uint64_t count,
            std::optional<KeyBounds> known = {}) const {
    if (count <= serial_limit_ || threads_ == 1) return sort_part(from, spare, to, count, known);
    const std::uint64_t parts = std::uint64_t{2} * threads_;
    const auto for_each_part = [&](auto work) {
      parallel_for(parts, threads_, [&](std::uint64_t p) {
        run_natively([=] { work(p, p * count / parts, (p + 1) * count / parts); });
      });
    };

    if (!known) {
      std::vector<KeyBounds> part_bounds(parts);
      for_each_part([&](std::uint64_t p, std::uint64_t begin, std::uint64_t end) {
        part_bounds[p] = bounds_of(from.keys + begin, end - begin);
      });
      known = std::accumulate(part_bounds.begin(), part_bounds.end(), KeyBounds{},
                              std::mem_fn(&KeyBounds::with));
    }
    if (known->least == known->greatest) return to.copy_from(from, count);
    const Digit digit(*known, streamed_digit_bits + 1);

    std::vector<std::array<std::uint32_t, 2U << streamed_digit_bits>> places(parts);
    for_each_part([&](std::uint64_t p, std::uint64_t begin, std::uint64_t end) {
      const Digit local = digit;  // Copies that no store can alias stay in registers.
      std::uint32_t* const place = places[p].data();
      for (const std::uint64_t key : std::span(from.keys + begin, end - begin)) ++place[local(key)];
    });
    std::vector<std::uint32_t> starts(digit.values + 1);
    for (std::uint32_t d = 0, total = 0; d < digit.values; starts[++d] = total) {
      for (auto& part : places) total += std::exchange(part[d], total);
    }
    for_each_part([&](std::uint64_t p, std::uint64_t begin, std::uint64_t end) {
      const Digit local = digit;
      const Array source = from, target = spare;
      std::uint32_t* const place = places[p].data();
      for (std::uint64_t i = begin; i < end; ++i) {
        const std::uint32_t at = place[local(source.keys[i])]++;
        target.set(at, source, i);
        target.prefetch_item(at + line_items);
      }
    });

    parallel_for(digit.values, threads_, [&](std::uint64_t d) {
      const std::uint64_t begin = starts[d], size = starts[d + 1] - begin;
      if (size > serial_limit_) return;
      sort_part(spare + begin, from + begin, to + begin, size, digit.bounds_of_value(d));
    });
    for (std::uint32_t d = 0; d < digit.values; ++d) {
      const std::uint64_t begin = starts[d], size = starts[d + 1] - begin;
      if (size > serial_limit_) sort(spare + begin, from + begin, to + begin, size);
    }
  }

  void sort_groups(Array items, Array spare, std::uint64_t count, unsigned grouped_from) const {
    const auto group = [&](std::uint64_t i) { return items.keys[i] >> grouped_from; };
    if (group(0) == group(count - 1)) return sort(items, spare, items, count);

    // Slices end where groups do, so one that is too long for a thread is a single group.
    constexpr std::uint64_t slice = cached_limit / 4;
    std::vector<std::uint64_t> cuts{0};
    while (cuts.back() < count) {
      const std::uint64_t begin = cuts.back(), last = group(std::min(begin + slice, count) - 1);
      const auto up_to = [&](auto is_past) {
        return begin +
               first_where(count - begin, [&](auto i) { return is_past(group(begin + i)); });
      };
      const std::uint64_t last_begins = up_to([&](std::uint64_t g) { return g >= last; });
      cuts.push_back(last_begins > begin ? last_begins
                                         : up_to([&](std::uint64_t g) { return g > last; }));
    }
    parallel_for(cuts.size() - 1, threads_, [&](std::uint64_t s) {
      if (cuts[s + 1] - cuts[s] > serial_limit_) return;
      for (std::uint64_t begin = cuts[s], end = begin; begin < cuts[s + 1]; begin = end) {
        bool ordered = true;
        for (++end; end < cuts[s + 1] && group(end) == group(begin); ++end) {
          ordered = ordered && items.keys[end - 1] <= items.keys[end];
        }
        if (!ordered) sort_part(items + begin, spare + begin, items + begin, end - begin);
      }
    });
    for (std::size_t s = 0; s + 1 < cuts.size(); ++s) {
      const std::uint64_t begin = cuts[s], size = cuts[s + 1] - begin;
      if (size > serial_limit_) sort(items + begin, spare + begin, items + begin, size);
    }
  }

 private:
  unsigned threads_;
  std::uint64_t serial_limit_;
};

template <bool with_values>
void sort_arrays(const SortArrays& arrays, std::uint64_t count, unsigned key_bits,
                 unsigned grouped_from, unsigned threads) {
  const ParallelSort<with_values> sorter(count, threads);
  const Items<with_values> items{arrays.keys, arrays.values},
      spare{arrays.spare_keys, arrays.spare_values};
  if (grouped_from < key_bits) return sorter.sort_groups(items, spare, count, grouped_from);
  sorter.sort(items, spare, items, count,
              KeyBounds{0, key_bits < 64 ? low_bits(key_bits) : unlimited});
}

}  // namespace

void radix_sort(const SortArrays& arrays, std::uint64_t count, unsigned key_bits,
                unsigned grouped_from, unsigned threads) {
  if (count < 2) return;
  if (arrays.values != nullptr) {
    sort_arrays<true>(arrays, count, key_bits, grouped_from, threads);
  } else {
    sort_arrays<false>(arrays, count, key_bits, grouped_from, threads);
  }
}

}  // namespace haystack::detail
