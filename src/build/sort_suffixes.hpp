#pragma once

#include <cstdint>

#include "build/find_anchors.hpp"
#include "build/rank_anchors.hpp"
#include "index/arrays.hpp"

namespace haystack::detail {

/// Sorts all suffixes of a text, which holds at least one symbol that is no separator. The anchors
/// are ranked on construction, so their working memory is free again before any output exists.
template <class Executor>
class SuffixSorter {
 public:
  SuffixSorter(Executor& executor, const SortText& text, const IndexShape& shape,
               const StageReport::Callback& on_progress)
      : executor_(executor),
        text_(text),
        modest_total_(executor.modest_build_bytes(shape.strand_length,
                                                  shape.name_bytes + 16 * shape.sequence_count)),
        on_progress_(on_progress) {
    const StageReport finding(executor, on_progress, "find anchors");
    anchors_ = find_anchors(executor, text);
    finding.reach(1);
    const StageReport ranking(executor, on_progress, "rank anchors");
    ranks_ = rank_anchors(executor, text, anchors_.map, modest_total_, ranking);
    ranking.reach(1);
  }

  /// Hands over the entries of `AllSuffixes` in order.
  void sort(std::uint32_t sa_rate, const RangeHandler& handle) {
    const StageReport report(executor_, on_progress_, "sort suffixes");
    SortSpace space;
    const RangePlan plan = plan_ranges(executor_, text_.length, text_.length, 0, modest_total_);
    sort_in_ranges(executor_, AllSuffixes{{text_, anchors_.map, ranks_.data}, sa_rate}, plan, space,
                   [&](const SortedRange& range) {
                     handle(range);
                     report.reach(static_cast<double>(range.first + range.count) /
                                  static_cast<double>(text_.length));
                   });
  }

 private:
  Executor& executor_;
  SortText text_;
  std::uint64_t modest_total_;
  const StageReport::Callback& on_progress_;
  Anchors anchors_;
  Buffer<std::uint32_t> ranks_;
};

}  // namespace haystack::detail
