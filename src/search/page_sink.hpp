// Where pages of results go.
#pragma once

#include <cstdint>
#include <functional>
#include <haystack/results.hpp>

namespace haystack::detail {

/// Takes pages whose spans are in the executor's memory, and whether each is its chunk's last.
using PageSink = std::function<void(const Page&, bool last)>;

/// Where a page goes in the arrays of a whole batch. The first offset of each of its two lists is
/// never copied: the page before wrote it, or it continues that page's last query or match.
struct PagePlace {
  std::uint64_t first_match, first_hit;
};

/// The sizes of the results that pages add up to.
struct PageTotals {
  std::uint64_t matches = 0, hits = 0;

  PagePlace append(const Page& page) {
    const PagePlace place{matches - (page.earlier_hits != 0 ? 1 : 0), hits};
    matches = place.first_match + page.matches.size();
    hits += page.hits.size();
    return place;
  }
};

}  // namespace haystack::detail
