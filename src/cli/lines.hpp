// Results as lines of text.
#pragma once

#include <cstdint>
#include <haystack/index.hpp>
#include <haystack/results.hpp>
#include <span>

#include "index/name_table.hpp"
#include "io/growing_array.hpp"
#include "io/records.hpp"

namespace haystack::cli {

enum class Layout : std::uint8_t { bed, intervals, paf };

using Text = detail::GrowingArray<char>;

/// Appends the lines of queries `begin` up to `end`.
void format_counts(const detail::Records& queries, std::span<const std::uint64_t> counts,
                   std::uint64_t begin, std::uint64_t end, Text& text);

/// A page is a row of items, each match followed by its hits. Any stretch of them can be formatted
/// alone, so threads share even one line that has a million hits.
class PageFormatter {
 public:
  PageFormatter(const Index& index, Layout layout, std::uint64_t max_hits);

  static std::uint64_t item_count(const Page& page) {
    return page.matches.size() + page.hits.size();
  }

  /// Appends the text of items `begin` up to `end`.
  void format(const detail::Records& queries, const Page& page, std::uint64_t begin,
              std::uint64_t end, Text& text) const;

 private:
  void format_hit(const detail::Records& queries, std::uint64_t query, const Match& match,
                  const Hit& hit, Text& text) const;

  detail::NameList names_;
  IndexView view_;
  Layout layout_;
  std::uint64_t max_hits_;
};

}  // namespace haystack::cli
