// Ranks the anchors' suffixes: by their heads, then by prefix doubling along the chain from each
// anchor to its own anchor. Only a twelfth of the text takes part, and only while it is tied.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "build/sort_in_ranges.hpp"
#include "build/suffix_sets.hpp"

namespace haystack::detail {

/// Anchors of equal `rank` have equal text up to their `next`. The rank is that of the group's
/// first place, so splitting one group leaves the others' ranks right.
struct alignas(8) AnchorNode {
  std::uint32_t rank, next;
};
static_assert(sizeof(AnchorNode) == anchor_node_bytes);

/// In a scan over sorted anchors: where the present group and subgroup began, and how many anchors
/// so far are tied.
struct GroupStarts {
  std::uint32_t group, subgroup, tied;

  HAYSTACK_HD GroupStarts operator+(const GroupStarts& other) const {
    return {greater(group, other.group), greater(subgroup, other.subgroup), tied + other.tied};
  }
};

/// Whole groups of tied anchors, in order, no more than one sort takes.
struct TiedAnchors {
  Buffer<std::uint32_t> anchors;
  std::uint64_t count;
};

template <class Executor>
TiedAnchors start_nodes(Executor& executor, const AnchorMap& map, const SortedRange& range,
                        const SortSpace& space, AnchorNode* nodes) {
  const std::uint64_t* const entries = range.entries;
  std::uint32_t* const tied = space.slots[0].data;
  std::uint32_t* const ranks = space.slots[1].data;
  const auto total = executor.template scan<GroupStarts>(
      range.count,
      [=] HAYSTACK_HD(std::uint64_t i) {
        const bool follows = Entry{entries[i]}.tied();
        const bool leads = i + 1 < range.count && Entry{entries[i + 1]}.tied();
        return GroupStarts{follows ? 0 : static_cast<std::uint32_t>(i), 0, follows || leads};
      },
      [=] HAYSTACK_HD(std::uint64_t i, GroupStarts before, GroupStarts own) {
        ranks[i] = static_cast<std::uint32_t>(range.first) + (before + own).group;
        if (own.tied != 0) tied[before.tied] = static_cast<std::uint32_t>(i);
      });
  executor.for_each(range.count, [=] HAYSTACK_HD(std::uint64_t i) {
    if (i + look_ahead_items < range.count)
      map.prefetch_chunk(Entry{entries[i + look_ahead_items]}.position());
    const Entry entry{entries[i]};
    const Run* run = map.run_at(entry.position());
    nodes[map.anchor_of(entry.position() - entry.payload())] = {
        ranks[i], map.anchor_of(run == nullptr ? entry.position() : run->end)};
  });
  TiedAnchors batch{executor.template allocate<std::uint32_t>(total.tied), total.tied};
  std::uint32_t* const anchors = batch.anchors.data;
  executor.for_each(total.tied, [=] HAYSTACK_HD(std::uint64_t i) {
    const Entry entry{entries[tied[i]]};
    anchors[i] = map.anchor_of(entry.position() - entry.payload());
  });
  return batch;
}

/// Splits each group by the ranks of its members' `next`, and lets `next` reach twice as far.
template <class Executor>
void double_reach(Executor& executor, TiedAnchors& batch, const SortSpace& space,
                  unsigned rank_bits, AnchorNode* nodes) {
  SortArrays arrays = space.arrays();
  std::uint32_t* const anchors = batch.anchors.data;
  const std::uint64_t count = batch.count;
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
    const AnchorNode own = nodes[anchors[i]];
    const AnchorNode next = nodes[own.next];
    arrays.keys[i] = std::uint64_t{own.rank} << rank_bits | next.rank;
    arrays.values[i] = std::uint64_t{anchors[i]} << 32 | next.next;
  });
  executor.sort(arrays, count, 2 * rank_bits, rank_bits);
  const std::uint64_t* const keys = arrays.keys;
  const auto total = executor.template scan<GroupStarts>(
      count,
      [=] HAYSTACK_HD(std::uint64_t i) {
        const auto here = static_cast<std::uint32_t>(i);
        const std::uint64_t change = i == 0 ? ~std::uint64_t{0} : keys[i] ^ keys[i - 1];
        const bool leads = i + 1 < count && keys[i] == keys[i + 1];
        return GroupStarts{change >> rank_bits != 0 ? here : 0, change != 0 ? here : 0,
                           change == 0 || leads};
      },
      [=] HAYSTACK_HD(std::uint64_t i, GroupStarts before, GroupStarts own) {
        const GroupStarts starts = before + own;
        const auto anchor = static_cast<std::uint32_t>(arrays.values[i] >> 32);
        const auto old_rank = static_cast<std::uint32_t>(keys[i] >> rank_bits);
        nodes[anchor] = {old_rank + starts.subgroup - starts.group,
                         static_cast<std::uint32_t>(arrays.values[i])};
        if (own.tied != 0) anchors[before.tied] = anchor;
      });
  batch.count = total.tied;
}

template <class Executor>
Buffer<std::uint32_t> rank_anchors(Executor& executor, const SortText& text, const AnchorMap& map,
                                   std::uint64_t modest_total, const StageReport& report) {
  const std::uint64_t count = map.anchor_count;
  const auto node_buffer = executor.template allocate<AnchorNode>(count);
  AnchorNode* const nodes = node_buffer.data;
  {
    SortSpace space;
    std::vector<TiedAnchors> batches;
    const RangePlan plan =
        plan_ranges(executor, count, text.length, count * tied_anchor_bytes, modest_total);
    sort_in_ranges(executor, AnchorSuffixes{{text, map, nullptr}}, plan, space,
                   [&](const SortedRange& range) {
                     batches.push_back(start_nodes(executor, map, range, space, nodes));
                     report.reach(0.5 * static_cast<double>(range.first + range.count) /
                                  static_cast<double>(count));
                   });
    const auto rank_bits = static_cast<unsigned>(std::bit_width(count));
    for (bool tied = true; tied;) {
      tied = false;
      for (TiedAnchors& batch : batches) {
        if (batch.count != 0) double_reach(executor, batch, space, rank_bits, nodes);
        tied = tied || batch.count != 0;
      }
    }
  }
  auto rank_buffer = executor.template allocate<std::uint32_t>(count);
  std::uint32_t* const ranks = rank_buffer.data;
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) { ranks[i] = nodes[i].rank; });
  return rank_buffer;
}

}  // namespace haystack::detail
