// The sixteen symbols.
#pragma once

#include <cstdint>
#include <haystack/core/portable.hpp>

namespace haystack {

/// A symbol's code, 0 to 15, in the order `$ACGTNRYSWKMBDHV`. Suffixes sort in this order.
using Symbol = std::uint8_t;

namespace symbol {
enum : Symbol { separator, A, C, G, T, N, R, Y, S, W, K, M, B, D, H, V };
}

namespace detail {

inline constexpr unsigned symbol_count = 16;

/// Sixteen 4-bit entries in one word, so that device code needs no table in memory.
HAYSTACK_HD constexpr Symbol nibble_at(std::uint64_t table, unsigned index) {
  return static_cast<Symbol>(table >> (4 * index) & 15);
}

HAYSTACK_HD constexpr bool is_base(Symbol code) { return code >= symbol::A && code <= symbol::T; }

}  // namespace detail

/// The code of a letter in either case, reading U as T and X as N. Any other character gives
/// `symbol::separator`, which no sequence holds.
HAYSTACK_HD constexpr Symbol encode(char letter) {
  const unsigned index = (static_cast<unsigned char>(letter) | 0x20U) - 'a';
  if (index >= 26) return symbol::separator;
  return detail::nibble_at(index < 16 ? 0x005B0A00E300D2C1 : 0x0759F44860, index & 15);
}

/// The upper-case letter of a code.
HAYSTACK_HD constexpr char decode(Symbol code) { return "$ACGTNRYSWKMBDHV"[code]; }

HAYSTACK_HD constexpr Symbol complement(Symbol code) {
  return detail::nibble_at(0xCDEFAB9867512340, code);
}

}  // namespace haystack
