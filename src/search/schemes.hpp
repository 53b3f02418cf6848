// Search schemes (Kucherov, Salikhov and Tsur, 2016). A query with up to k mismatches is cut into
// k + 1 parts. Each search matches one part exactly, then grows by a neighbouring part at a time,
// allowing mismatches only as the match becomes rare.
#pragma once

#include <array>
#include <cstdint>
#include <haystack/limits.hpp>
#include <vector>

namespace haystack::detail {

inline constexpr unsigned max_parts = limits::mismatches + 1;

/// One part of one search, given the mismatches in its earlier parts.
struct SchemeStage {
  static constexpr std::uint8_t complete = 0xFF;

  /// The parts matched once this one is: `first_part` up to `end_part`.
  std::uint8_t first_part, end_part;
  bool rightward;                ///< Whether this is the last of them, rather than the first.
  std::uint8_t allowed;          ///< A bit for each number of mismatches that it may have.
  std::uint8_t next[max_parts];  ///< By that number.
};

/// The stages of the scheme for up to `mismatches`; search s of its `mismatches + 1` starts at
/// stage s. Every spread of mismatches over the parts is accepted by exactly one search.
const std::vector<SchemeStage>& scheme_stages(unsigned mismatches);

}  // namespace haystack::detail
