// Eight bytes at a time in one 64-bit word.
#pragma once

#include <cstdint>
#include <cstring>
#include <haystack/core/packed.hpp>
#include <haystack/queries.hpp>

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#endif

namespace haystack::detail {

inline constexpr std::uint64_t every_byte = 0x0101010101010101;

/// Bit `bit` of each byte, the first byte's lowest.
HAYSTACK_HD inline std::uint32_t bit_of_each_byte(std::uint64_t bytes, unsigned bit) {
  return static_cast<std::uint32_t>((bytes >> bit & every_byte) * 0x0102040810204080 >> 56);
}

/// The same for 64 bytes.
HAYSTACK_HD inline std::uint64_t bit_of_64_bytes(const std::uint64_t* bytes, unsigned bit) {
  std::uint64_t plane = 0;
#if defined(__SSE2__) && !defined(__CUDACC__)
  for (std::size_t i = 0; i < 4; ++i) {
    const __m128i sixteen = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes) + i);
    const std::uint64_t bits =
        _mm_movemask_epi8(_mm_slli_epi64(sixteen, static_cast<int>(7 - bit)));
    plane |= bits << 16 * i;
  }
#else
  for (unsigned i = 0; i < 8; ++i) plane |= std::uint64_t{bit_of_each_byte(bytes[i], bit)} << 8 * i;
#endif
  return plane;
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

/// The rest of the word is separators.
HAYSTACK_HD HAYSTACK_COLD inline PackedBytes pack_symbols(const char* bytes, unsigned count,
                                                          Encoding encoding) {
  PackedBytes packed{SymbolWord::separators(), 0};
  // A run at a time, since N comes by the megabase.
  for (unsigned i = 0, end = 0; i < count; i = end) {
    const char byte = bytes[i];
    while (end < count && bytes[end] == byte) ++end;
    const auto run = static_cast<std::uint32_t>(low_bits(end) - low_bits(i));
    const Symbol code = encoding == Encoding::ascii ? encode(byte) : static_cast<Symbol>(byte);
    if (code == symbol::separator || code >= symbol_count) packed.invalid |= run;
    for (unsigned p = 0; p < 4; ++p) {
      packed.word.plane[p] &= ~run | (0 - (to_nibble(code) >> p & 1));
    }
  }
  return packed;
}

/// Adds bytes `8 * group` and on to `word`, as if they were bases. Zero if they all are.
HAYSTACK_HD inline std::uint64_t pack_8_bases(std::uint64_t eight, unsigned group,
                                              Encoding encoding, SymbolWord& word) {
  const bool ascii = encoding == Encoding::ascii;
  const std::uint64_t bases = ascii ? eight >> 1 ^ (eight >> 2 & every_byte) : eight - every_byte;
  word.plane[0] |= bit_of_each_byte(bases, 0) << 8 * group;
  word.plane[1] |= bit_of_each_byte(bases, 1) << 8 * group;
  return ascii ? unlike_base_letters(eight) : bases & ~(3 * every_byte);
}

/// Quick if all are bases. On a device the bytes are aligned to 8.
HAYSTACK_HD inline PackedBytes pack_32_bytes(const char* bytes, Encoding encoding) {
  SymbolWord word{};
  std::uint64_t unlike_bases = 0;
  for (unsigned group = 0; group < 4; ++group) {
    std::uint64_t eight = 0;
#ifdef __CUDA_ARCH__
    eight = reinterpret_cast<const std::uint64_t*>(bytes)[group];
#else
    std::memcpy(&eight, bytes + std::size_t{8} * group, 8);
#endif
    unlike_bases |= pack_8_bases(eight, group, encoding, word);
  }
  return unlike_bases == 0 ? PackedBytes{word, 0} : pack_symbols(bytes, 32, encoding);
}

/// Packs bytes into the places from `first` up to `last` of a word of separators.
HAYSTACK_HD inline PackedBytes pack_some_bytes(const char* bytes, unsigned first, unsigned last,
                                               Encoding encoding) {
  const unsigned count = last - first;
  const auto unused = static_cast<std::uint32_t>(~low_bits(count));
  PackedBytes packed{{{unused, unused, unused, unused}}, 0};
  std::uint64_t unlike_bases = 0;
  for (unsigned done = 0; done < count; done += 8) {
    std::uint64_t eight = every_byte * (encoding == Encoding::ascii ? 'A' : char{symbol::A});
    if (done + 8 <= count) {
      std::memcpy(&eight, bytes + done, 8);
    } else {
      for (unsigned i = count; i > done; --i)
        eight = eight << 8 | static_cast<unsigned char>(bytes[i - 1]);
    }
    unlike_bases |= pack_8_bases(eight, done / 8, encoding, packed.word);
  }
  if (unlike_bases != 0) packed = pack_symbols(bytes, count, encoding);
  return {SymbolWord::separators().shifted(packed.word, 32 - first), packed.invalid << first};
}

}  // namespace haystack::detail
