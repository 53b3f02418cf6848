// Host threads, for the CPU back end and for the reading, copying and checking around both.
#pragma once

#include <cstdint>
#include <functional>

namespace haystack::detail {

/// Calls `work(i)` for every i below `count`, starting them in order on OpenMP threads. If calls
/// throw, the exception of the lowest i is rethrown once all have ended.
void parallel_for(std::uint64_t count, unsigned threads,
                  const std::function<void(std::uint64_t)>& work);

/// What one thread copies at a time: a huge page.
inline constexpr std::uint64_t copy_part_bytes = std::uint64_t{2} << 20;

void parallel_copy(void* destination, const void* source, std::uint64_t bytes, unsigned threads);

/// `requested`, or the default if that is 0. Throws LimitError.
unsigned thread_count(unsigned requested);

}  // namespace haystack::detail
