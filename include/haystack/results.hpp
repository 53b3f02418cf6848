#pragma once

#include <cstdint>
#include <functional>
#include <haystack/core/hit.hpp>
#include <memory>
#include <span>

namespace haystack {

/// The matches of consecutive queries, as flat arrays. Matches are ordered by query, start and end;
/// each one's hits by sequence, start and strand. `locate` gives one match for each query.
/// Copies are cheap and share the arrays, which live until the last copy goes.
struct Results {
  std::span<const std::uint64_t> match_offsets;  ///< Into `matches`: one per query, and the end.
  std::span<const Match> matches;
  std::span<const std::uint64_t> hit_offsets;  ///< Into `hits`, likewise; empty if `max_hits` is 0.
  std::span<const Hit> hits;
  std::shared_ptr<const void> owner;

  std::uint64_t query_count() const { return match_offsets.empty() ? 0 : match_offsets.size() - 1; }

  std::span<const Match> matches_of(std::uint64_t query) const {
    return matches.subspan(match_offsets[query], match_offsets[query + 1] - match_offsets[query]);
  }

  /// `match` is a reference into `matches`. Fewer hits than its `count` mean that `max_hits` cut
  /// it.
  std::span<const Hit> hits_of(const Match& match) const {
    if (hit_offsets.empty()) return {};
    const auto i = static_cast<std::uint64_t>(&match - matches.data());
    return hits.subspan(hit_offsets[i], hit_offsets[i + 1] - hit_offsets[i]);
  }
  std::span<const Hit> hits_of(const Match&&) const = delete;
};

/// A part of a batch's results that fits the memory budget. A query's matches, and even one match's
/// hits, may run on from one page into the next.
struct Page : Results {
  /// The number in the batch of this page's query 0.
  std::uint64_t first_query = 0;
  /// How many hits of this page's first match came in earlier pages.
  std::uint64_t earlier_hits = 0;
};

/// Takes pages in order, one at a time, possibly on another thread than the caller's. If it throws,
/// the search ends with that exception.
using PageHandler = std::function<void(const Page&)>;

}  // namespace haystack
