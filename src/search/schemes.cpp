#include "search/schemes.hpp"

#include <algorithm>
#include <span>
#include <string_view>

namespace haystack::detail {
namespace {

/// A digit a part: which comes next, and the most mismatches in all once it is matched.
struct Search {
  std::string_view order, bounds;
};

constexpr std::array<std::array<Search, max_parts>, max_parts> schemes{{
    {{{"0", "0"}}},
    {{{"01", "01"}, {"10", "01"}}},
    {{{"012", "022"}, {"102", "012"}, {"210", "012"}}},
    {{{"0123", "0133"}, {"1023", "0133"}, {"2310", "0133"}, {"3210", "0133"}}},
    {{{"01234", "02244"},
      {"12034", "01244"},
      {"21034", "01244"},
      {"34210", "01444"},
      {"43210", "01444"}}},
}};

using Spread = std::array<unsigned, max_parts>;

std::uint8_t digit(std::string_view digits, std::size_t i) {
  return static_cast<std::uint8_t>(digits[i] - '0');
}

bool covers(const Search& search, const Spread& spread) {
  unsigned total = 0;
  for (std::size_t i = 0; i < search.order.size(); ++i) {
    total += spread.at(digit(search.order, i));
    if (total > digit(search.bounds, i)) return false;
  }
  return true;
}

SchemeStage empty_stage(const Search& search, std::size_t i) {
  const std::string_view parts = search.order.substr(0, i + 1);
  const auto first = static_cast<std::uint8_t>(std::ranges::min(parts) - '0');
  return {first, static_cast<std::uint8_t>(first + i + 1), digit(parts, i) != first, 0, {}};
}

void accept(std::vector<SchemeStage>& stages, std::size_t stage, const Search& search,
            const Spread& spread) {
  for (std::size_t i = 0; i < search.order.size(); ++i) {
    const unsigned mismatches = spread.at(digit(search.order, i));
    if ((stages[stage].allowed >> mismatches & 1) == 0) {
      const bool last = i + 1 == search.order.size();
      stages[stage].allowed |= 1U << mismatches;
      stages[stage].next[mismatches] =
          last ? SchemeStage::complete : static_cast<std::uint8_t>(stages.size());
      if (!last) stages.push_back(empty_stage(search, i + 1));
    }
    stage = stages[stage].next[mismatches];
  }
}

/// The searches overlap, so each spread goes to the first that covers it.
std::vector<SchemeStage> compile(unsigned mismatches) {
  const auto searches = std::span(schemes.at(mismatches)).first(mismatches + 1);
  std::vector<SchemeStage> stages;
  for (const Search& search : searches) stages.push_back(empty_stage(search, 0));
  for (Spread spread{};;) {
    const auto first = std::ranges::find_if(searches, [&](auto& s) { return covers(s, spread); });
    if (first != searches.end()) accept(stages, first - searches.begin(), *first, spread);
    unsigned part = 0;
    while (part <= mismatches && spread.at(part) == mismatches) spread.at(part++) = 0;
    if (part > mismatches) return stages;
    ++spread.at(part);
  }
}

}  // namespace

const std::vector<SchemeStage>& scheme_stages(unsigned mismatches) {
  static const std::array compiled{compile(0), compile(1), compile(2), compile(3), compile(4)};
  return compiled.at(mismatches);
}

}  // namespace haystack::detail
