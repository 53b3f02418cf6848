#include "parallel/threads.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <haystack/core/portable.hpp>
#include <haystack/errors.hpp>
#include <haystack/limits.hpp>
#include <haystack/system.hpp>
#include <mutex>

namespace haystack::detail {

void parallel_for(std::uint64_t count, unsigned threads,
                  const std::function<void(std::uint64_t)>& work) {
  if (count <= 1 || threads <= 1) {
    for (std::uint64_t i = 0; i < count; ++i) work(i);
    return;
  }
  std::mutex mutex;
  std::exception_ptr failure;
  std::uint64_t failed_at = count;
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(threads)
  for (std::uint64_t i = 0; i < count; ++i) {
    try {
      work(i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i < failed_at) {
        failed_at = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_copy(void* destination, const void* source, std::uint64_t bytes, unsigned threads) {
  constexpr std::uint64_t part = copy_part_bytes;
  parallel_for(divide_up(bytes, part), threads, [&](std::uint64_t i) {
    std::memcpy(static_cast<char*>(destination) + i * part,
                static_cast<const char*>(source) + i * part, std::min(part, bytes - i * part));
  });
}

unsigned thread_count(unsigned requested) {
  if (requested > limits::threads) {
    throw LimitError(std::to_string(requested) + " threads are more than the limit of " +
                     std::to_string(limits::threads));
  }
  return requested != 0 ? requested : default_threads();
}

}  // namespace haystack::detail
