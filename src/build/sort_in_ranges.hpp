// Sorts a set of suffixes range by range, so that its whole order never exists at once.
//
// One pass over the text labels every suffix with its range, in as many bit planes as memory
// allows. Gathering a range then reads only those planes.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>

#include "build/label_pass.hpp"
#include "build/plan.hpp"

namespace haystack::detail {

/// Puts the marks with `label` in `space`, which grows if it must.
template <class Executor>
std::uint64_t gather_marks(Executor& executor, SortSpace& space, const Labels& labels,
                           std::uint64_t label) {
  const std::uint64_t count =
      executor.select(labels, label, {space.arrays().values, space.capacity});
  if (count <= space.capacity) return count;
  space.reserve(executor, count);
  return gather_marks(executor, space, labels, label);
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
  if (plan.ranges > 1) {
    bounds = choose_bounds(executor, space, suffixes, plan.ranges);
  } else {
    executor.for_each(chunks, [=] HAYSTACK_HD(std::uint64_t chunk) {
      labels.planes[chunk] = suffixes.marks(chunk);
    });
  }

  std::uint64_t done = 0;
  for (std::uint64_t range = 0; range < plan.ranges; ++range) {
    std::uint64_t label = 1, least = 0, greatest = low_bits(head_key_bits);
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
    const std::uint64_t count = gather_marks(executor, space, labels, label);
    if (count == 0) continue;
    fetch_heads(executor, space, suffixes, count, least);
    const auto key_bits = static_cast<unsigned>(std::bit_width(greatest - least));
    handle({sort_range(executor, space, suffixes.keys, count, key_bits), done, count});
    done += count;
  }
}

}  // namespace haystack::detail
