// The few operations that host and device code spell differently.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define HAYSTACK_HD __host__ __device__
#else
#define HAYSTACK_HD
#endif

// For rare paths, which would otherwise be copied into every hot loop.
#define HAYSTACK_COLD __attribute__((noinline))

// Before a loop whose copies would cost a kernel registers.
#ifdef __CUDA_ARCH__
#define HAYSTACK_ROLLED _Pragma("unroll 1")
#else
#define HAYSTACK_ROLLED
#endif

namespace haystack::detail {

HAYSTACK_HD constexpr bool on_device() {
#ifdef __CUDA_ARCH__
  return true;
#else
  return false;
#endif
}

template <class T>
HAYSTACK_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
HAYSTACK_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

HAYSTACK_HD constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) {
  return (a + b - 1) / b;
}

/// The lowest `count` bits, for `count` below 64.
HAYSTACK_HD constexpr std::uint64_t low_bits(unsigned count) {
  return (std::uint64_t{1} << count) - 1;
}

HAYSTACK_HD inline unsigned popcount(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The index of the lowest set bit; `bits` is not zero.
HAYSTACK_HD inline unsigned lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

/// 32 when no bit is set.
HAYSTACK_HD inline unsigned trailing_zeros(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __clz(static_cast<int>(__brev(bits)));
#else
  return __builtin_ctzll(bits | std::uint64_t{1} << 32);
#endif
}

HAYSTACK_HD inline std::uint32_t reverse_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __brev(bits);
#else
  bits = __builtin_bswap32(bits);
  bits = (bits & 0x0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F);
  bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
  return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
#endif
}

HAYSTACK_HD inline std::uint64_t reverse_bytes(std::uint64_t bytes) {
#ifdef __CUDA_ARCH__
  return std::uint64_t{__byte_perm(bytes, 0, 0x0123)} << 32 | __byte_perm(bytes >> 32, 0, 0x0123);
#else
  return __builtin_bswap64(bytes);
#endif
}

/// Starts a read on the host. A GPU hides latency behind its other warps instead.
HAYSTACK_HD inline void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches to have no effect, and drops calls to it.
  asm volatile("");
#endif
}

/// Reads index data at a random place. On a GPU the line is marked as the first to evict, which
/// keeps the queries and the superblock table in cache.
template <class T>
HAYSTACK_HD inline T read_once(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 8) {
    return __ldcs(address);
  } else {
    struct {
      uint4 part[sizeof(T) / 16];
    } parts;
    for (unsigned i = 0; i < sizeof(T) / 16; ++i) {
      parts.part[i] = __ldcs(reinterpret_cast<const uint4*>(address) + i);
    }
    T value;
    memcpy(&value, &parts, sizeof(T));
    return value;
  }
#else
  return *address;
#endif
}

/// The first index in [0, size) at which the monotone `is_past` holds, or `size`.
template <class Predicate>
HAYSTACK_HD std::uint64_t first_where(std::uint64_t size, Predicate is_past) {
  if (size == 0) return 0;
  std::uint64_t first = 0;
  for (; size > 1; size -= size / 2) first += is_past(first + size / 2 - 1) ? 0 : size / 2;
  return first + (is_past(first) ? 0 : 1);
}

/// The i for which offsets[i] <= value < offsets[i + 1], among `size` segments.
HAYSTACK_HD inline std::uint64_t segment_of(const std::uint64_t* offsets, std::uint64_t size,
                                            std::uint64_t value) {
  return first_where(size, [=](std::uint64_t i) { return offsets[i + 1] > value; });
}

}  // namespace haystack::detail
