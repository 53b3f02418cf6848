#include "cli/lines.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "api/access.hpp"

namespace haystack::cli {
namespace {

constexpr std::size_t max_digits = 20;

std::size_t room_for(std::string_view name) { return name.size(); }
std::size_t room_for(std::uint64_t /*number*/) { return max_digits; }
std::size_t room_for(char /*character*/) { return 1; }

char* put(char* at, std::string_view name) { return std::ranges::copy(name, at).out; }
char* put(char* at, std::uint64_t number) { return std::to_chars(at, at + max_digits, number).ptr; }
char* put(char* at, char character) {
  *at = character;
  return at + 1;
}

template <class... Fields>
void append(Text& text, Fields... fields) {
  const std::size_t before = text.size();
  text.resize(before + (room_for(fields) + ...));
  char* at = text.data() + before;
  ((at = put(at, fields)), ...);
  text.resize(at - text.data());
}

}  // namespace

void format_counts(const detail::Records& queries, std::span<const std::uint64_t> counts,
                   std::uint64_t begin, std::uint64_t end, Text& text) {
  for (std::uint64_t i = begin; i < end; ++i) append(text, queries.name(i), '\t', counts[i], '\n');
}

PageFormatter::PageFormatter(const Index& index, Layout layout, std::uint64_t max_hits)
    : names_(names_of(detail::Access::arrays_of(index))),
      view_(index.view()),
      layout_(layout),
      max_hits_(max_hits) {}

void PageFormatter::format(const detail::Records& queries, const Page& page, std::uint64_t begin,
                           std::uint64_t end, Text& text) const {
  const auto item_of = [&](std::uint64_t match) {
    return match + (page.hit_offsets.empty() ? 0 : page.hit_offsets[match]);
  };
  std::uint64_t i = detail::first_where(
      page.matches.size(), [&](std::uint64_t match) { return item_of(match + 1) > begin; });
  std::uint64_t q = detail::first_where(
      page.query_count(), [&](std::uint64_t query) { return page.match_offsets[query + 1] > i; });

  for (; item_of(i) < end; ++i) {
    while (page.match_offsets[q + 1] <= i) ++q;
    const std::uint64_t query = page.first_query + q;
    const Match& match = page.matches[i];
    const std::span<const Hit> hits = page.hits_of(match);
    const std::uint64_t earlier_hits = i == 0 ? page.earlier_hits : 0;
    const std::uint64_t head = item_of(i), next = item_of(i + 1);

    if (layout_ == Layout::intervals && head >= begin && earlier_hits == 0) {
      append(text, queries.name(query), '\t', match.start, '\t', match.end, '\t', match.count);
    }
    for (std::uint64_t item = std::max(head + 1, begin); item < std::min(next, end); ++item) {
      format_hit(queries, query, match, hits[item - head - 1], text);
    }
    if (layout_ == Layout::intervals && next <= end &&
        earlier_hits + hits.size() == std::min(match.count, max_hits_)) {
      append(text, '\n');
    }
  }
}

void PageFormatter::format_hit(const detail::Records& queries, std::uint64_t query,
                               const Match& match, const Hit& hit, Text& text) const {
  constexpr std::uint64_t unknown_quality = 255;
  const std::string_view sequence = names_[hit.sequence];
  const char strand = hit.strand == Strand::forward ? '+' : '-';
  const std::uint64_t length = match.end - match.start;
  switch (layout_) {
    case Layout::intervals:
      append(text, '\t', sequence, ':', strand, ':', hit.start);
      break;
    case Layout::bed:
      append(text, sequence, '\t', hit.start, '\t', hit.start + length, '\t', queries.name(query),
             '\t', std::uint64_t{hit.mismatches}, '\t', strand, '\n');
      break;
    case Layout::paf:
      append(text, queries.name(query), '\t', std::uint64_t{queries.sequence(query).size()}, '\t',
             match.start, '\t', match.end, '\t', strand, '\t', sequence, '\t',
             view_.sequence_length(hit.sequence), '\t', hit.start, '\t', hit.start + length, '\t',
             length, '\t', length, '\t', unknown_quality, '\n');
      break;
  }
}

}  // namespace haystack::cli
