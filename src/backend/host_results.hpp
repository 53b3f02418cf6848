// Pages, copied from an engine into results that own their arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <shared_mutex>

#include "parallel/executor.hpp"
#include "search/page_sink.hpp"

namespace haystack::detail {

struct ResultArrays {
  Buffer<std::uint64_t> match_offsets, hit_offsets;
  Buffer<Match> matches;
  Buffer<Hit> hits;
};

Page copy_page(Workspace& source, const Page& page, Memory& memory);

/// Joins the pages of a batch. Room is made for them in order, but they may be copied at once.
class HostResults {
 public:
  HostResults(std::uint64_t queries, bool with_hits, Memory& memory);

  PagePlace make_room(const Page& page);
  void copy(Workspace& source, const Page& page, const PagePlace& place);
  Results take();

 private:
  template <class T>
  void grow(Buffer<T>& buffer, std::uint64_t filled, std::uint64_t size, double fraction_done);

  Memory& memory_;
  std::shared_mutex moving_;
  ResultArrays arrays_;
  PageTotals totals_;
  bool with_hits_;
};

}  // namespace haystack::detail
