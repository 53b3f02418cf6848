#pragma once

#include <cstdint>
#include <haystack/core/packed.hpp>

#include "build/interleave.hpp"

namespace haystack::detail {

/// 64 symbols as four planes.
struct LongWindow {
  std::uint64_t plane[4];

  HAYSTACK_HD SymbolWord from(unsigned offset) const {
    SymbolWord word{};
    for (unsigned p = 0; p < 4; ++p) word.plane[p] = static_cast<std::uint32_t>(plane[p] >> offset);
    return word;
  }
};

/// The text whose suffixes are sorted: one or both halves of the two-strand text, with separators
/// beyond its ends. The second half is computed from the first as it is read.
struct SortText {
  PackedText forward;
  std::uint64_t strand_length;
  std::uint64_t start, length;  ///< Within the two-strand text.

  HAYSTACK_HD SymbolWord window(std::int64_t position) const {
    const auto half = static_cast<std::int64_t>(strand_length);
    const std::int64_t at = position + static_cast<std::int64_t>(start);
    // Each half reads as separators, all ones, outside itself: AND joins them at the middle.
    SymbolWord word = SymbolWord::separators();
    if (start == 0 && at < half) word = forward.window(at);
    if (start + length > strand_length && at + 32 > half) {
      const SymbolWord mirrored = reverse_complement(forward.window(2 * half - 33 - at));
      for (unsigned p = 0; p < 4; ++p) word.plane[p] &= mirrored.plane[p];
    }
    return word;
  }

  HAYSTACK_HD SymbolWord window(std::uint64_t position) const {
    return window(static_cast<std::int64_t>(position));
  }

  /// The first of the two words that hold the window at `position`, or its reverse complement.
  HAYSTACK_HD const SymbolWord* stored_word(std::int64_t position) const {
    return forward.words + (stored_start(position) >> 5);
  }

  /// The window as two bits a base, the first highest; false if anything else is in or near it.
  HAYSTACK_HD bool read_bases(std::int64_t position, std::uint64_t& bases) const {
    const SymbolWord* const words = stored_word(position);
    if ((two_planes(words[0], 2) | two_planes(words[1], 2)) != 0) return false;
    const unsigned shift = stored_start(position) & 31;
    const std::uint64_t from_first = (~0U >> shift) * std::uint64_t{0x100000001};
    bases = interleave((two_planes(words[0], 0) >> shift & from_first) |
                       (two_planes(words[1], 0) << (32 - shift) & ~from_first));
    bases = is_mirrored(position) ? ~bases : reverse_pairs(bases);
    return true;
  }

  /// False also if anything else is near the window.
  HAYSTACK_HD bool is_all_n(std::int64_t position) const {
    const SymbolWord* const words = stored_word(position);
    return (two_planes(words[0], 0) | two_planes(words[1], 0)) == 0 &&
           two_planes(words[0], 2) == ~0U && two_planes(words[1], 2) == ~0U;
  }

  HAYSTACK_HD LongWindow long_window(std::uint64_t position) const {
    const SymbolWord first = window(position);
    const SymbolWord second = window(position + 32);
    LongWindow joined{};
    for (unsigned p = 0; p < 4; ++p) {
      joined.plane[p] = std::uint64_t{second.plane[p]} << 32 | first.plane[p];
    }
    return joined;
  }

 private:
  HAYSTACK_HD bool is_mirrored(std::int64_t position) const {
    return position >= static_cast<std::int64_t>(strand_length - start);
  }

  HAYSTACK_HD std::int64_t stored_start(std::int64_t position) const {
    return is_mirrored(position)
               ? static_cast<std::int64_t>(2 * strand_length - start) - 33 - position
               : position + static_cast<std::int64_t>(start);
  }

  HAYSTACK_HD static SymbolWord reverse_complement(SymbolWord word) {
    const std::uint32_t bases = ~word.non_bases();
    word.plane[0] = reverse_bits(word.plane[0] ^ bases);
    word.plane[1] = reverse_bits(word.plane[1] ^ bases);
    if (bases == ~0U) return word;
    word.plane[2] = reverse_bits(word.plane[2]);
    word.plane[3] = reverse_bits(word.plane[3]);
    // N and the separator are their own complements, and the others are few.
    const std::uint32_t n = word.plane[2] & ~(word.plane[0] | word.plane[1] | word.plane[3]);
    const std::uint32_t separator = word.plane[0] & word.plane[1] & word.plane[2] & word.plane[3];
    for (std::uint32_t rest = word.non_bases() & ~(n | separator); rest != 0; rest &= rest - 1) {
      const unsigned i = trailing_zeros(rest);
      word.set(i, complement(word.at(i)));
    }
    return word;
  }
};

}  // namespace haystack::detail
