// Eight bytes at a time in one 64-bit word, which needs no vector unit.
#pragma once

#include <cstdint>
#include <cstring>
#include <haystack/core/packed.hpp>
#include <haystack/queries.hpp>

namespace haystack::detail {

inline constexpr std::uint64_t every_byte = 0x0101010101010101;

/// Bit `bit` of each byte, the first byte's lowest.
HAYSTACK_HD inline std::uint32_t bit_of_each_byte(std::uint64_t bytes, unsigned bit) {
  return static_cast<std::uint32_t>((bytes >> bit & every_byte) * 0x0102040810204080 >> 56);
}

/// Zero if all eight are A, C, G or T in either case. Bits 1 and 2 tell those four apart, so the
/// rest of each byte can be predicted from them.
HAYSTACK_HD inline std::uint64_t unlike_base_letters(std::uint64_t letters) {
  const std::uint64_t is_t = letters >> 2 & ~(letters >> 1) & every_byte;
  return (letters & 0xD9 * every_byte) ^ (0x41 * every_byte + is_t * 0x0F);
}

struct PackedBytes {
  SymbolWord word;
  std::uint32_t invalid;  ///< A bit per byte that is no symbol.
};

HAYSTACK_HD HAYSTACK_COLD inline PackedBytes pack_32_symbols(const char* bytes, Encoding encoding) {
  PackedBytes packed{SymbolWord::separators(), 0};
  // A run at a time, since N comes by the megabase.
  for (unsigned i = 0, end = 0; i < 32; i = end) {
    const char byte = bytes[i];
    while (end < 32 && bytes[end] == byte) ++end;
    const auto run = static_cast<std::uint32_t>(low_bits(end) - low_bits(i));
    const Symbol code = encoding == Encoding::ascii ? encode(byte) : static_cast<Symbol>(byte);
    if (code == symbol::separator || code >= symbol_count) packed.invalid |= run;
    for (unsigned p = 0; p < 4; ++p) {
      packed.word.plane[p] &= ~run | (0 - (to_nibble(code) >> p & 1));
    }
  }
  return packed;
}

/// Packs 32 bytes, quickly if they are all bases. On a device they are aligned to 8.
HAYSTACK_HD inline PackedBytes pack_32_bytes(const char* bytes, Encoding encoding) {
  SymbolWord word{};
  std::uint64_t unlike_bases = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    std::uint64_t eight = 0;
#ifdef __CUDA_ARCH__
    eight = reinterpret_cast<const std::uint64_t*>(bytes)[i];
#else
    std::memcpy(&eight, bytes + 8 * i, 8);
#endif
    if (encoding == Encoding::ascii) {
      unlike_bases |= unlike_base_letters(eight);
      eight = eight >> 1 ^ (eight >> 2 & every_byte);
    } else {
      eight -= every_byte;
      unlike_bases |= eight & ~(3 * every_byte);
    }
    word.plane[0] |= bit_of_each_byte(eight, 0) << 8 * i;
    word.plane[1] |= bit_of_each_byte(eight, 1) << 8 * i;
  }
  return unlike_bases == 0 ? PackedBytes{word, 0} : pack_32_symbols(bytes, encoding);
}

/// Packs bytes into the places from `first` up to `last` of a word of separators.
HAYSTACK_HD HAYSTACK_COLD inline PackedBytes pack_some_bytes(const char* bytes, unsigned first,
                                                             unsigned last, Encoding encoding) {
  alignas(8) char padded[32];
  std::memset(padded, encoding == Encoding::ascii ? 'A' : char{symbol::A}, sizeof(padded));
  std::memcpy(padded + first, bytes, last - first);
  PackedBytes packed = pack_32_bytes(padded, encoding);
  for (std::uint32_t& plane : packed.word.plane)
    plane |= ~static_cast<std::uint32_t>(low_bits(last) - low_bits(first));
  return packed;
}

}  // namespace haystack::detail
