// Relaxed atomics for the host and the device. Each returns the earlier value.
#pragma once

#include <cstdint>
#include <haystack/core/packed.hpp>

namespace haystack::detail {

#ifdef __CUDA_ARCH__
__device__ inline unsigned long long* as_cuda(std::uint64_t* word) {
  return reinterpret_cast<unsigned long long*>(word);
}
#endif

// NOLINTBEGIN(readability-non-const-parameter): the builtins write through these pointers.
HAYSTACK_HD inline std::uint64_t atomic_add(std::uint64_t* word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(as_cuda(word), value);
#else
  return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
#endif
}

HAYSTACK_HD inline std::uint64_t atomic_or(std::uint64_t* word, std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(as_cuda(word), bits);
#else
  return __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

HAYSTACK_HD inline std::uint64_t atomic_exchange_if(std::uint64_t* word, std::uint64_t expected,
                                                    std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(as_cuda(word), expected, value);
#else
  __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

HAYSTACK_HD inline std::uint64_t atomic_load(const std::uint64_t* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile std::uint64_t*>(word);
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}
// NOLINTEND(readability-non-const-parameter)

HAYSTACK_HD inline std::uint64_t atomic_min(std::uint64_t* word, std::uint64_t value) {
  std::uint64_t seen = atomic_load(word);
  while (value < seen) {
    const std::uint64_t earlier = atomic_exchange_if(word, seen, value);
    if (earlier == seen) break;
    seen = earlier;
  }
  return seen;
}

/// Sets an entry of zeroed `PackedInts`, whose neighbours other threads may be setting.
HAYSTACK_HD inline void set_packed(std::uint64_t* words, unsigned width, std::uint64_t i,
                                   std::uint64_t value) {
  const unsigned shift = i * width % 64;
  atomic_or(words + i * width / 64, value << shift);
  if (shift + width > 64) atomic_or(words + i * width / 64 + 1, value >> (64 - shift));
}

}  // namespace haystack::detail
