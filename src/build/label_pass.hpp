// One pass over the text labels the suffixes of some consecutive ranges.
#pragma once

#include <cstdint>

#include "build/range_bounds.hpp"
#include "parallel/bytewise.hpp"

namespace haystack::detail {

/// Ranges `first` up to `last` are labelled from 1, and all other positions 0.
struct LabelPass {
  static constexpr unsigned bases = RangeFinder::bucket_bases;
  static constexpr std::uint8_t undecided = 0xFF;

  RangeFinder finder;
  std::uint64_t first, last;
  std::uint64_t least_key, greatest_key;
  const std::uint8_t* by_planes;

  HAYSTACK_HD std::uint8_t label_of(std::uint64_t range) const {
    return static_cast<std::uint8_t>(range - first < last - first ? range - first + 1 : 0);
  }

  HAYSTACK_HD std::uint8_t label_of(const SuffixKeys& keys, const KeyedEntry& suffix) const {
    if (suffix.head_key < least_key || suffix.head_key > greatest_key) return 0;
    return label_of(finder.range_of(keys, suffix));
  }

  /// From the two planes of a suffix's first bases; `undecided` if they do not tell.
  HAYSTACK_HD std::uint8_t label_by_bases(std::uint64_t low, std::uint64_t high) const {
    return by_planes[(high & low_bits(bases)) << bases | (low & low_bits(bases))];
  }
};

template <class Executor, class Suffixes>
void label_suffixes(Executor& executor, const Suffixes& suffixes, const RangeFinder& finder,
                    const Labels& labels, std::uint64_t first, std::uint64_t last) {
  const auto table = executor.template scratch<std::uint8_t>(RangeFinder::buckets - 1);
  std::uint8_t* const by_planes = table.data;
  const LabelPass pass{finder,
                       first,
                       last,
                       executor.read(finder.bounds + first).keys[0],
                       executor.read(finder.bounds + last).keys[0],
                       by_planes};
  executor.for_each(table.size, [=] HAYSTACK_HD(std::uint64_t planes) {
    const auto low = static_cast<std::uint32_t>(planes & low_bits(LabelPass::bases));
    const auto high = static_cast<std::uint32_t>(planes >> LabelPass::bases);
    const std::uint32_t* const before =
        finder.bounds_before + (head_key({{low, high}}) >> RangeFinder::bucket_shift);
    by_planes[planes] =
        before[0] == before[1] ? pass.label_of(before[0] - 1) : LabelPass::undecided;
  });

  const auto label_chunk = [=] HAYSTACK_HD(std::uint64_t chunk) {
    std::uint64_t bytes[8]{};
    suffixes.label(chunk, pass, reinterpret_cast<std::uint8_t*>(bytes));
    for (unsigned p = 0; p < labels.plane_count; ++p) {
      labels.planes[p * labels.chunks + chunk] = bit_of_64_bytes(bytes, p);
    }
  };
  executor.for_each(labels.chunks, label_chunk, 256);
}

}  // namespace haystack::detail
