#include "cpu/radix_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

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

  void copy_from(const Items& from, std::uint64_t count) const {
    if (keys == from.keys) return;
    std::memcpy(keys, from.keys, count * sizeof(std::uint64_t));
    if constexpr (with_values) std::memcpy(values, from.values, count * sizeof(std::uint64_t));
  }
};

/// The top bits of a key's distance from the least one.
struct Digit {
  std::uint64_t least;
  unsigned shift;
  std::uint32_t values;

  Digit(std::uint64_t least_key, std::uint64_t greatest_key, unsigned bits)
      : least(least_key),
        shift(std::max(static_cast<unsigned>(std::bit_width(greatest_key - least)), bits) - bits),
        values((*this)(greatest_key) + 1) {}

  std::uint32_t operator()(std::uint64_t key) const {
    return static_cast<std::uint32_t>((key - least) >> shift);
  }
};

std::pair<std::uint64_t, std::uint64_t> extremes(const std::uint64_t* keys, std::uint64_t count) {
  std::uint64_t least = unlimited, greatest = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    least = std::min(least, keys[i]);
    greatest = std::max(greatest, keys[i]);
  }
  return {least, greatest};
}

template <bool with_values>
void insertion_sort(Items<with_values> from, Items<with_values> to, std::uint64_t count) {
  for (std::uint64_t i = 0; i < count; ++i) {
    std::uint64_t key = from.keys[i], value = with_values ? from.values[i] : 0;
    std::uint64_t j = i;
    for (; j > 0 && to.keys[j - 1] > key; --j) to.set(j, to, j - 1);
    to.set(j, {&key, &value}, 0);
  }
}

/// Sorts `from` into `to`, which is either `from` or `spare`.
template <bool with_values>
void sort_serially(Items<with_values> from, Items<with_values> spare, Items<with_values> to,
                   std::uint64_t count) {
  if (count <= insertion_limit) return insertion_sort(from, to, count);
  const auto [least, greatest] = extremes(from.keys, count);
  if (least == greatest) return to.copy_from(from, count);
  const auto size_bits = static_cast<unsigned>(std::bit_width(count)) + 1;
  const Digit digit(
      least, greatest,
      count > cached_limit ? streamed_digit_bits : std::min(size_bits, cached_digit_bits));

  std::array<std::uint32_t, 1U << cached_digit_bits> ends;
  std::fill_n(ends.begin(), digit.values, 0);
  for (std::uint64_t i = 0; i < count; ++i) ++ends[digit(from.keys[i])];
  std::uint32_t total = 0, largest = 0;
  for (std::uint32_t d = 0; d < digit.values; ++d) {
    largest = std::max(largest, ends[d]);
    total += std::exchange(ends[d], total);
  }
  for (std::uint64_t i = 0; i < count; ++i) spare.set(ends[digit(from.keys[i])]++, from, i);

  // Neighbouring small buckets are finished together, in one pass of insertion.
  std::uint64_t done = 0;
  for (std::uint32_t d = 0, begin = 0; largest > insertion_limit && d < digit.values; ++d) {
    if (ends[d] - begin > insertion_limit) {
      insertion_sort(spare + done, to + done, begin - done);
      sort_serially(spare + begin, from + begin, to + begin, ends[d] - begin);
      done = ends[d];
    }
    begin = ends[d];
  }
  insertion_sort(spare + done, to + done, count - done);
}

template <bool with_values>
class ParallelSort {
 public:
  using Array = Items<with_values>;

  ParallelSort(std::uint64_t count, unsigned threads)
      : threads_(threads), serial_limit_(std::max(cached_limit, count / threads / 4)) {}

  void sort(Array from, Array spare, Array to, std::uint64_t count) const {
    if (count <= serial_limit_ || threads_ == 1) return sort_serially(from, spare, to, count);
    const std::uint64_t parts = std::uint64_t{2} * threads_;
    const auto for_each_part = [&](auto work) {
      parallel_for(parts, threads_,
                   [&](std::uint64_t p) { work(p, p * count / parts, (p + 1) * count / parts); });
    };

    std::vector<std::uint64_t> part_extremes(2 * parts);
    for_each_part([&](std::uint64_t p, std::uint64_t begin, std::uint64_t end) {
      std::tie(part_extremes[2 * p], part_extremes[2 * p + 1]) =
          extremes(from.keys + begin, end - begin);
    });
    const auto [least, greatest] = extremes(part_extremes.data(), part_extremes.size());
    if (least == greatest) return to.copy_from(from, count);
    const Digit digit(least, greatest, streamed_digit_bits + 1);

    std::vector<std::array<std::uint32_t, 2U << streamed_digit_bits>> places(parts);
    for_each_part([&, digit](std::uint64_t p, std::uint64_t begin, std::uint64_t end) {
      for (std::uint64_t i = begin; i < end; ++i) ++places[p][digit(from.keys[i])];
    });
    std::vector<std::uint32_t> starts(digit.values + 1);
    for (std::uint32_t d = 0, total = 0; d < digit.values; starts[++d] = total) {
      for (auto& part : places) total += std::exchange(part[d], total);
    }
    for_each_part([&, digit](std::uint64_t p, std::uint64_t begin, std::uint64_t end) {
      const Array source = from, target = spare;
      std::uint32_t* const place = places[p].data();
      for (std::uint64_t i = begin; i < end; ++i)
        target.set(place[digit(source.keys[i])]++, source, i);
    });

    parallel_for(digit.values, threads_, [&](std::uint64_t d) {
      const std::uint64_t begin = starts[d], size = starts[d + 1] - begin;
      if (size <= serial_limit_) sort_serially(spare + begin, from + begin, to + begin, size);
    });
    for (std::uint32_t d = 0; d < digit.values; ++d) {
      const std::uint64_t begin = starts[d], size = starts[d + 1] - begin;
      if (size > serial_limit_) sort(spare + begin, from + begin, to + begin, size);
    }
  }

  void sort_groups(Array items, Array spare, std::uint64_t count, unsigned grouped_from) const {
    const auto group = [&](std::uint64_t i) { return items.keys[i] >> grouped_from; };
    if (grouped_from >= 64 || group(0) == group(count - 1)) return sort(items, spare, items, count);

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
        if (!ordered) sort_serially(items + begin, spare + begin, items + begin, end - begin);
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
void sort_arrays(const SortArrays& arrays, std::uint64_t count, unsigned grouped_from,
                 unsigned threads) {
  ParallelSort<with_values>(count, threads)
      .sort_groups({arrays.keys, arrays.values}, {arrays.spare_keys, arrays.spare_values}, count,
                   grouped_from);
}

}  // namespace

void radix_sort(const SortArrays& arrays, std::uint64_t count, unsigned grouped_from,
                unsigned threads) {
  if (count < 2) return;
  if (arrays.values != nullptr) {
    sort_arrays<true>(arrays, count, grouped_from, threads);
  } else {
    sort_arrays<false>(arrays, count, grouped_from, threads);
  }
}

}  // namespace haystack::detail
