// A backward search reads a string from right to left. Reading it from left to right, complemented,
// is a backward search for its reverse complement, so one search serves both directions.
#pragma once

#include <cstdint>
#include <haystack/core/packed.hpp>

namespace haystack::detail {

/// 32 symbols in the order in which they are read, the first in bit 0.
struct Bases {
  std::uint32_t low, high;
  std::uint32_t others;  ///< Those that are no base.

  /// Those that are not among `bases`, a bit for each of the four.
  HAYSTACK_HD std::uint32_t outside(unsigned bases) const {
    std::uint32_t found = others;
    for (unsigned base = 0; base < 4; ++base) {
      if ((bases >> base & 1) == 0) found |= (low ^ ((base & 1) - 1)) & (high ^ ((base >> 1) - 1));
    }
    return found;
  }

  HAYSTACK_HD std::uint32_t differences(const Bases& other) const {
    return (low ^ other.low) | (high ^ other.high) | others | other.others;
  }
};

struct Reading {
  std::int64_t from;  ///< Between two symbols: the next to the right has this position.
  bool mirrored;      ///< Rightward and complemented, rather than leftward.

  HAYSTACK_HD static Reading leftward(std::int64_t from) { return {from, false}; }
  HAYSTACK_HD static Reading rightward(std::int64_t from) { return {from, true}; }

  /// Of the symbol that is read after `done` others.
  HAYSTACK_HD std::int64_t position(std::uint32_t done) const {
    return mirrored ? from + done : from - done - 1;
  }

  HAYSTACK_HD std::int64_t window_start(std::uint32_t done) const {
    return mirrored ? from + done : from - done - 32;
  }

  HAYSTACK_HD Bases ahead(const PackedText& text, std::uint32_t done) const {
    const SymbolWord word = text.window(window_start(done));
    if (mirrored) return {~word.plane[0], ~word.plane[1], word.non_bases()};
    return {reverse_bits(word.plane[0]), reverse_bits(word.plane[1]),
            reverse_bits(word.non_bases())};
  }

  HAYSTACK_HD void prefetch_ahead(const PackedText& text, std::uint32_t done) const {
    const SymbolWord* word = text.words + (window_start(done) >> 5);
    prefetch(word);
    prefetch(word + 1);
  }

  /// The first `length` symbols, read from their other end.
  HAYSTACK_HD Reading reversed(std::uint32_t length) const {
    return {mirrored ? from + length : from - length, !mirrored};
  }
};

}  // namespace haystack::detail
