// Bit-packed symbols and integers.
#pragma once

#include <cstdint>
#include <haystack/core/alphabet.hpp>

namespace haystack::detail {

/// Symbols are stored as their code less one, so that the bases need only the two low planes and
/// the separator is all ones.
HAYSTACK_HD constexpr unsigned to_nibble(Symbol code) { return (code + 15U) & 15; }
HAYSTACK_HD constexpr Symbol from_nibble(unsigned nibble) { return (nibble + 1) & 15; }

/// 32 symbols as four bit planes, the first symbol in bit 0.
struct alignas(16) SymbolWord {
  std::uint32_t plane[4];

  HAYSTACK_HD static constexpr SymbolWord separators() { return {{~0U, ~0U, ~0U, ~0U}}; }

  HAYSTACK_HD std::uint32_t non_bases() const { return plane[2] | plane[3]; }

  HAYSTACK_HD Symbol at(unsigned i) const {
    return from_nibble((plane[0] >> i & 1) | (plane[1] >> i & 1) << 1 | (plane[2] >> i & 1) << 2 |
                       (plane[3] >> i & 1) << 3);
  }

  HAYSTACK_HD void set(unsigned i, Symbol code) {
    for (unsigned p = 0; p < 4; ++p) {
      plane[p] = (plane[p] & ~(1U << i)) | (to_nibble(code) >> p & 1) << i;
    }
  }

  /// The 32 symbols that start `shift` places in and run on into `next`.
  HAYSTACK_HD SymbolWord shifted(const SymbolWord& next, unsigned shift) const {
    SymbolWord result{};
    for (unsigned p = 0; p < 4; ++p) {
      result.plane[p] =
          static_cast<std::uint32_t>((std::uint64_t{next.plane[p]} << 32 | plane[p]) >> shift);
    }
    return result;
  }
};

/// Symbols with a margin of separators on both sides, so that no read needs a bounds check.
struct PackedText {
  static constexpr std::uint64_t margin_words = 8;

  const SymbolWord* words;  ///< The word that holds position 0.

  HAYSTACK_HD static constexpr std::uint64_t words_for(std::uint64_t symbols) {
    return divide_up(symbols, 32) + 2 * margin_words;
  }

  HAYSTACK_HD Symbol at(std::int64_t position) const {
    return words[position >> 5].at(position & 31);
  }

  HAYSTACK_HD SymbolWord window(std::int64_t position) const {
    const SymbolWord first = words[position >> 5];
    const SymbolWord second = words[(position >> 5) + 1];
    return first.shifted(second, position & 31);
  }
};

/// Unsigned integers of `width` bits, end to end.
struct PackedInts {
  const std::uint64_t* words;
  unsigned width;

  HAYSTACK_HD static constexpr std::uint64_t words_for(std::uint64_t count, unsigned width) {
    return divide_up(count * width, 64);
  }

  HAYSTACK_HD const std::uint64_t* address(std::uint64_t i) const { return words + i * width / 64; }

  HAYSTACK_HD std::uint64_t operator[](std::uint64_t i) const {
    const unsigned shift = i * width % 64;
    const std::uint64_t first = read_once(address(i));
    // A host would mispredict the branch that saves a device a read.
    const bool straddles = shift + width > 64;
    const std::uint64_t last =
        on_device() && !straddles ? 0 : read_once(address(i) + (straddles ? 1 : 0));
    return (first >> shift | last << 1 << (63 - shift)) & low_bits(width);
  }
};

}  // namespace haystack::detail
