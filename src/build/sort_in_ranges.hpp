// Sorts a set of suffixes range by range, so that its whole order never exists at once.
//
// One pass over the text labels every suffix with its range, in as many bit planes as memory
// allows. Gathering a range then reads only those planes.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>

#include "build/plan.hpp"
#include "build/range_bounds.hpp"
#include "parallel/bytewise.hpp"

namespace haystack::detail {

/// Label 0 is for suffixes outside the ranges of the present pass.
struct Labels {
  std::uint64_t* planes;  ///< One after another, a word per chunk.
  std::uint64_t chunks;
  unsigned plane_count;

  HAYSTACK_HD std::uint64_t marks_with(std::uint64_t chunk, std::uint64_t label) const {
    std::uint64_t marks = ~std::uint64_t{0};
    for (unsigned p = 0; p < plane_count; ++p) {
      marks &= planes[p * chunks + chunk] ^ ((label >> p & 1) - 1);
    }
    return marks;
  }
};

/// Labels the suffixes of ranges `first` up to `last`, from 1.
template <class Executor, class Suffixes>
void label_suffixes(Executor& executor, const Suffixes& suffixes, const RangeFinder& finder,
                    const Labels& labels, std::uint64_t first, std::uint64_t last) {
  const std::uint64_t least = executor.read(finder.bounds + first).keys[0];
  const std::uint64_t span = executor.read(finder.bounds + last).keys[0] - least;
  const auto label_chunk = [=] HAYSTACK_HD(std::uint64_t chunk) {
    std::uint64_t bytes[8]{};
    for (std::uint64_t word = 2 * chunk; word < 2 * chunk + 2; ++word) {
      // Sifting first keeps the loop over all positions free of branches.
      std::uint64_t keys[32];
      std::uint32_t inside = 0;
      suffixes.for_each_head(word, [&](unsigned i, std::uint64_t key) {
        keys[i] = key;
        inside |= static_cast<std::uint32_t>(key - least <= span) << i;
      });
      for (; inside != 0; inside &= inside - 1) {
        const unsigned i = trailing_zeros(inside);
        const std::uint64_t range = finder.range_of(suffixes, 32 * word + i, keys[i]);
        const std::uint64_t label = range >= first && range < last ? range - first + 1 : 0;
        bytes[word % 2 * 4 + i / 8] |= label << (i % 8 * 8);
      }
    }
    for (unsigned p = 0; p < labels.plane_count; ++p) {
      std::uint64_t plane = 0;
      for (unsigned i = 0; i < 8; ++i)
        plane |= std::uint64_t{bit_of_each_byte(bytes[i], p)} << 8 * i;
      labels.planes[p * labels.chunks + chunk] = plane;
    }
  };
  executor.for_each(labels.chunks, label_chunk, 256);
}

/// The counts add up in a scan; the bits only ride along to where they are used.
struct ChunkMarks {
  std::uint64_t count, bits;

  HAYSTACK_HD ChunkMarks operator+(const ChunkMarks& other) const {
    return {count + other.count, 0};
  }
};

/// Puts the marks with `label`, or all if there are no planes, in `space`, which grows if it must.
template <class Executor, class Suffixes>
std::uint64_t gather_marks(Executor& executor, SortSpace& space, const Suffixes& suffixes,
                           const Labels& labels, std::uint64_t label) {
  const std::uint64_t capacity = space.capacity;
  std::uint64_t* const out = space.arrays().values;
  const std::uint64_t count =
      executor
          .template scan<ChunkMarks>(
              labels.chunks,
              [=] HAYSTACK_HD(std::uint64_t chunk) {
                const std::uint64_t bits = labels.plane_count == 0
                                               ? suffixes.marks(chunk)
                                               : labels.marks_with(chunk, label);
                return ChunkMarks{popcount(bits), bits};
              },
              [=] HAYSTACK_HD(std::uint64_t chunk, ChunkMarks before, ChunkMarks own) {
                if (before.count + own.count > capacity) return;
                for (; own.bits != 0; own.bits &= own.bits - 1) {
                  out[before.count++] = 64 * chunk + lowest_bit(own.bits);
                }
              })
          .count;
  if (count <= capacity) return count;
  space.reserve(executor, count);
  return gather_marks(executor, space, suffixes, labels, label);
}

/// `count` sorted entries, the first of which has rank `first` in the whole set.
struct SortedRange {
  const std::uint64_t* entries;
  std::uint64_t first, count;
};

using RangeHandler = std::function<void(const SortedRange&)>;

template <class Executor, class Suffixes>
void sort_in_ranges(Executor& executor, const Suffixes& suffixes, const RangePlan& plan,
                    SortSpace& space, const RangeHandler& handle) {
  space.reserve(executor, plan.capacity);
  const std::uint64_t chunks = suffixes.keys.anchors.chunk_count;
  const auto planes = executor.template allocate<std::uint64_t>(plan.label_planes * chunks);
  const Labels labels{planes.data, chunks, plan.label_planes};
  RangeBounds bounds;
  if (plan.ranges > 1) bounds = choose_bounds(executor, space, suffixes, plan.ranges);

  std::uint64_t done = 0;
  for (std::uint64_t range = 0; range < plan.ranges; ++range) {
    std::uint64_t label = 0, least = 0, greatest = low_bits(head_key_bits);
    if (plan.ranges > 1) {
      const std::uint64_t per_pass = low_bits(plan.label_planes);
      label = range % per_pass + 1;
      if (label == 1) {
        label_suffixes(executor, suffixes, bounds.finder(), labels, range,
                       lesser(range + per_pass, plan.ranges));
      }
      least = executor.read(bounds.bounds.data + range).keys[0];
      greatest = executor.read(bounds.bounds.data + range + 1).keys[0];
    }
    const std::uint64_t count = gather_marks(executor, space, suffixes, labels, label);
    if (count == 0) continue;
    fetch_heads(executor, space, suffixes, count, least);
    const auto key_bits = static_cast<unsigned>(std::bit_width(greatest - least));
    handle({sort_range(executor, space, suffixes.keys, count, key_bits), done, count});
    done += count;
  }
}

}  // namespace haystack::detail
