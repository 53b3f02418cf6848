#include "backend/host_results.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace haystack::detail {
namespace {

template <class T>
std::span<const T> copy_span(Workspace& source, std::span<const T> span, Memory& memory,
                             Buffer<T>& buffer) {
  buffer = memory.allocate<T>(span.size());
  source.to_host(buffer.data, span.data(), span.size_bytes());
  return {buffer.data, buffer.size};
}

void copy_offsets(Workspace& source, std::span<const std::uint64_t> offsets, std::uint64_t base,
                  std::uint64_t* destination) {
  source.to_host(destination + 1, offsets.data() + 1, offsets.subspan(1).size_bytes());
  for (std::uint64_t i = 1; base != 0 && i < offsets.size(); ++i) destination[i] += base;
}

}  // namespace

Page copy_page(Workspace& source, const Page& page, Memory& memory) {
  const auto arrays = std::make_shared<ResultArrays>();
  Page copy = page;
  copy.match_offsets = copy_span(source, page.match_offsets, memory, arrays->match_offsets);
  copy.matches = copy_span(source, page.matches, memory, arrays->matches);
  copy.hit_offsets = copy_span(source, page.hit_offsets, memory, arrays->hit_offsets);
  copy.hits = copy_span(source, page.hits, memory, arrays->hits);
  copy.owner = arrays;
  return copy;
}

HostResults::HostResults(std::uint64_t queries, bool with_hits, Memory& memory)
    : memory_(memory), with_hits_(with_hits) {
  arrays_.match_offsets = memory_.allocate<std::uint64_t>(queries + 1);
  arrays_.hit_offsets = memory_.allocate<std::uint64_t>(1);
  arrays_.match_offsets.data[0] = arrays_.hit_offsets.data[0] = 0;
}

/// The size at the end is guessed from the queries done; pages that stay untouched cost nothing.
template <class T>
void HostResults::grow(Buffer<T>& buffer, std::uint64_t filled, std::uint64_t size,
                       double fraction_done) {
  if (size <= buffer.size) return;
  const double growth = fraction_done == 1 ? 1 : std::min(1.2 / fraction_done, 64.0);
  const std::uint64_t guess =
      std::min(static_cast<std::uint64_t>(static_cast<double>(size) * growth),
               size + (std::uint64_t{4} << 30) / sizeof(T));
  const Buffer<T> larger = memory_.allocate<T>(std::max(guess, buffer.size + buffer.size / 2));
  const std::scoped_lock lock(moving_);
  std::copy_n(buffer.data, filled, larger.data);
  buffer = larger;
}

PagePlace HostResults::make_room(const Page& page) {
  const PageTotals earlier = totals_;
  const PagePlace place = totals_.append(page);
  const double done = static_cast<double>(page.first_query + page.query_count()) /
                      static_cast<double>(arrays_.match_offsets.size - 1);
  grow(arrays_.matches, earlier.matches, totals_.matches, done);
  if (with_hits_) {
    grow(arrays_.hit_offsets, earlier.matches + 1, totals_.matches + 1, done);
    grow(arrays_.hits, earlier.hits, totals_.hits, done);
  }
  return place;
}

void HostResults::copy(Workspace& source, const Page& page, const PagePlace& place) {
  const std::shared_lock lock(moving_);
  copy_offsets(source, page.match_offsets, place.first_match,
               arrays_.match_offsets.data + page.first_query);
  source.to_host(arrays_.matches.data + place.first_match, page.matches.data(),
                 page.matches.size_bytes());
  if (!with_hits_) return;
  copy_offsets(source, page.hit_offsets, place.first_hit,
               arrays_.hit_offsets.data + place.first_match);
  source.to_host(arrays_.hits.data + place.first_hit, page.hits.data(), page.hits.size_bytes());
}

Results HostResults::take() {
  return {{arrays_.match_offsets.data, arrays_.match_offsets.size},
          {arrays_.matches.data, totals_.matches},
          {arrays_.hit_offsets.data, with_hits_ ? totals_.matches + 1 : 0},
          {arrays_.hits.data, totals_.hits},
          std::make_shared<ResultArrays>(arrays_)};
}

}  // namespace haystack::detail
