// From bit planes, in which the text is stored, to integers that sort as the text does.
#pragma once

#include <cstdint>
#include <haystack/core/packed.hpp>

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <wmmintrin.h>
#endif

namespace haystack::detail {

/// Plane `p` of a word, and above it the next plane.
HAYSTACK_HD inline std::uint64_t two_planes(const SymbolWord& word, unsigned p) {
  return std::uint64_t{word.plane[p + 1]} << 32 | word.plane[p];
}

#if defined(__x86_64__) && !defined(__CUDACC__)
/// Squaring without carries puts a zero after each bit.
__attribute__((target("pclmul"))) inline std::uint64_t interleave_by_squaring(std::uint64_t bits) {
  const __m128i planes = _mm_cvtsi64_si128(static_cast<std::int64_t>(bits));
  const __m128i spread = _mm_clmulepi64_si128(planes, planes, 0);
  return spread[0] + 2 * static_cast<std::uint64_t>(spread[1]);
}
#endif

/// From two planes to two bits a symbol, the first symbol lowest.
HAYSTACK_HD inline std::uint64_t interleave(std::uint64_t bits) {
#if defined(__x86_64__) && !defined(__CUDACC__)
  if (__builtin_cpu_supports("pclmul")) return interleave_by_squaring(bits);
#endif
  const auto swap = [&](unsigned distance, std::uint64_t lower) {
    const std::uint64_t differing = (bits ^ bits >> distance) & lower;
    bits ^= differing ^ differing << distance;
  };
  swap(16, 0x00000000FFFF0000);
  swap(8, 0x0000FF000000FF00);
  swap(4, 0x00F000F000F000F0);
  swap(2, 0x0C0C0C0C0C0C0C0C);
  swap(1, 0x2222222222222222);
  return bits;
}

HAYSTACK_HD inline std::uint64_t reverse_pairs(std::uint64_t bits) {
  bits = reverse_bytes(bits);
  bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
  return (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
}

}  // namespace haystack::detail
