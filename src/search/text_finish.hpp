// Finishes a unique match against the text, 32 symbols to a read instead of one.
#pragma once

#include <cstdint>
#include <haystack/core/row_walk.hpp>

#include "search/input.hpp"
#include "search/seed.hpp"

namespace haystack::detail {

/// How often one step repeats a phase. Repeating spreads the cost of a warp's rarer phases, but
/// lanes that are past it wait.
HAYSTACK_HD constexpr unsigned rounds_per_step() { return on_device() ? 4 : 1; }

class TextFinish {
 public:
  /// Whether locating a match with one row is likely to cost less than searching on.
  HAYSTACK_HD static bool pays(const SearchInput& input, std::uint32_t length,
                               std::uint32_t limit) {
    const Bwt& bwt = input.index.bwt[0];
    const std::uint32_t cost = bwt.suffix_array.words != nullptr ? 2 : bwt.sa_rate;
    return length >= input.index.telling_length && limit - length > cost;
  }

  HAYSTACK_HD void start(const SearchInput& input, const Reading& query, std::uint64_t row) {
    walk_.start(input.bwt(query.mirrored), row);
    located_ = false;
  }

  /// Raises `length`; false once it is final.
  template <bool exact>
  HAYSTACK_HD bool step(const SearchInput& input, const Reading& query, std::uint32_t limit,
                        std::uint32_t& length) {
    const bool was_located = located_;
    HAYSTACK_ROLLED
    for (unsigned round = 0; round < rounds_per_step() && !located_; ++round) {
      if (!walk_.step(input.bwt(query.mirrored))) align(input.index, length);
    }
    if (!located_) return true;
    HAYSTACK_ROLLED
    for (unsigned round = 0; round < rounds_per_step() && (was_located || on_device()); ++round) {
      if (!compare<exact>(input, query, limit, length)) return false;
    }
    text_.prefetch_ahead(input.index.text, length);
    return true;
  }

  HAYSTACK_HD Span span(const Reading& query, std::uint32_t length) const {
    const auto start = static_cast<std::uint64_t>(text_.from - (text_.mirrored ? 0 : length));
    const unsigned reverse = text_.mirrored != query.mirrored ? 1 : 0;
    return {1, Handle::make(Handle::Kind::place, 2 * start + reverse)};
  }

  HAYSTACK_HD const Reading& text() const { return text_; }

 private:
  /// Reading the second half of the two-strand text leftward is reading the first one rightward.
  HAYSTACK_HD void align(const IndexParts& index, std::uint32_t length) {
    const auto end = static_cast<std::int64_t>(walk_.position() + length);
    const auto half = static_cast<std::int64_t>(index.strand_length);
    text_ = end <= half ? Reading::leftward(end) : Reading::rightward(2 * half - 1 - end);
    located_ = true;
  }

  template <bool exact>
  HAYSTACK_HD bool compare(const SearchInput& input, const Reading& query, std::uint32_t limit,
                           std::uint32_t& length) const {
    const Bases bases = query.ahead(input.batch.symbols, length);
    std::uint32_t doubtful = bases.differences(text_.ahead(input.index.text, length));
    if constexpr (!exact) doubtful |= bases.outside(input.rule(query.mirrored).reflexive_bases);
    length += lesser(trailing_zeros(doubtful), limit - length);
    if (length == limit) return false;
    if constexpr (exact) {
      if (doubtful != 0) return false;
      const std::uint64_t known = input.diagonals.agreement(query, text_, length);
      length = static_cast<std::uint32_t>(lesser(known, std::uint64_t{limit}));
    } else if (doubtful != 0) {
      const Symbol stored = input.index.text.at(text_.position(length));
      const Symbol read = text_.mirrored ? complement(stored) : stored;
      if ((input.matching(query, length) >> read & 1) == 0) return false;
      ++length;
    }
    return length < limit;
  }

  RowWalk walk_;
  Reading text_;
  bool located_;
};

}  // namespace haystack::detail
