// Construction, on any executor. docs/design.md explains the algorithm.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "backend/engine.hpp"
#include "build/sort_suffixes.hpp"
#include "build/write_transform.hpp"

namespace haystack::detail {

/// Adds the transforms to an index that has its shape and, in the executor's memory, its text.
template <class Executor>
void build_transforms(Executor& executor, IndexArrays& index,
                      const StageReport::Callback& on_progress) {
  const IndexShape& shape = index.shape;
  for (unsigned t = 0; t < shape.transform_count; ++t) {
    const SortText text{index.parts().text, shape.strand_length, t * shape.strand_length,
                        shape.rows()};
    std::optional<SuffixSorter<Executor>> sorter(std::in_place, executor, text, shape, on_progress);
    RawTransform raw(executor, shape);
    sorter->sort(shape.sa_rate,
                 [&](const SortedRange& range) { write_range(executor, shape, range, raw); });
    sorter.reset();
    const StageReport report(executor, on_progress, "count ranks");
    count_transform(executor, raw, t, index);
    report.reach(1);
  }
  executor.finish();
  executor.release_scratch();
}

/// Lists the suffixes of the forward strand, whose text is in the executor's memory.
template <class Executor>
void list_forward_suffixes(Executor& executor, const IndexArrays& index,
                           const StageReport::Callback& on_progress, const SuffixHandler& handle) {
  const std::uint64_t length = index.shape.strand_length;
  SuffixSorter sorter(executor, {index.parts().text, length, 0, length}, index.shape, on_progress);
  std::vector<std::uint64_t> entries(std::min(length, std::uint64_t{1} << 20));
  sorter.sort(1, [&](const SortedRange& range) {
    for (std::uint64_t done = 0; done < range.count; done += entries.size()) {
      const std::uint64_t count = std::min<std::uint64_t>(entries.size(), range.count - done);
      executor.to_host(entries.data(), range.entries + done, count * sizeof(std::uint64_t));
      for (const std::uint64_t bits : std::span(entries).first(count)) {
        handle(Entry{bits}.position(), from_nibble(Entry{bits}.payload()));
      }
    }
  });
}

}  // namespace haystack::detail
