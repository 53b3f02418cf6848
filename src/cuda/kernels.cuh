// The kernels that schedule work. What the work is comes from src/build and src/search.
#pragma once

#include <cstdint>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "parallel/atomics.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

inline constexpr unsigned warp_threads = 32, whole_warp = ~0U;
inline constexpr unsigned block_threads = 128, block_warps = block_threads / warp_threads;

__device__ inline std::uint64_t thread_number() {
  return std::uint64_t{blockIdx.x} * block_threads + threadIdx.x;
}
__device__ inline std::uint64_t warp_number() { return thread_number() / warp_threads; }
__device__ inline unsigned place_in_warp() { return threadIdx.x % warp_threads; }

template <class Function>
__global__ __launch_bounds__(block_threads) void for_each_kernel(
    std::uint64_t count, const __grid_constant__ Function function) {
  if (thread_number() < count) function(thread_number());
}

/// A warp for each block of 64.
template <class Flags, class Store>
__global__ __launch_bounds__(block_threads) void ballot_kernel(
    std::uint64_t blocks, const __grid_constant__ Flags flags,
    const __grid_constant__ Store store) {
  const std::uint64_t block = warp_number();
  if (block >= blocks) return;
  const unsigned first = flags(64 * block + place_in_warp());
  const unsigned second = flags(64 * block + warp_threads + place_in_warp());
  BallotPlanes planes{};
  for (unsigned p = 0; p < ballot_planes; ++p) {
    planes.plane[p] = std::uint64_t{__ballot_sync(whole_warp, second >> p & 1)} << 32 |
                      __ballot_sync(whole_warp, first >> p & 1);
  }
  if (place_in_warp() == 0) store(block, planes);
}

/// A warp claims room for the positions in all its chunks at once, and fills it in order.
template <unsigned chunks_each>
__global__ __launch_bounds__(block_threads) void select_kernel(const Labels labels,
                                                               std::uint64_t label,
                                                               std::uint64_t* out,
                                                               std::uint64_t capacity,
                                                               std::uint64_t* total) {
  using Scan = CUB_NS_QUALIFIER::WarpScan<unsigned>;
  __shared__ typename Scan::TempStorage storage[block_warps];
  const auto item = [](unsigned k) {
    return (warp_number() * chunks_each + k) * warp_threads + place_in_warp();
  };
  std::uint64_t words[chunks_each];
  unsigned before[chunks_each], bits = 0;
#pragma unroll
  for (unsigned k = 0; k < chunks_each; ++k)
    words[k] = item(k) < labels.chunks ? ~std::uint64_t{0} : 0;
  for (unsigned p = 0; p < labels.plane_count; ++p) {
#pragma unroll
    for (unsigned k = 0; k < chunks_each; ++k)
      words[k] &= labels.agreeing(lesser(item(k), labels.chunks - 1), p, label);
  }
#pragma unroll
  for (unsigned k = 0; k < chunks_each; ++k) {
    unsigned added = 0;
    Scan(storage[threadIdx.x / warp_threads]).ExclusiveSum(popcount(words[k]), before[k], added);
    __syncwarp();
    before[k] += bits;
    bits += added;
  }
  std::uint64_t first = place_in_warp() == 0 ? atomic_add(total, bits) : 0;
  first = __shfl_sync(whole_warp, first, 0);
  if (first + bits > capacity) return;
#pragma unroll
  for (unsigned k = 0; k < chunks_each; ++k) {
    for (std::uint64_t* next = out + first + before[k]; words[k] != 0; words[k] &= words[k] - 1) {
      *next++ = 64 * item(k) + lowest_bit(words[k]);
    }
  }
}

/// A scan in two passes, in each of which a warp has a stretch of consecutive items. The items are
/// computed and used in place, so that neither they nor their sums ever need an array.
template <class T>
struct ScanPlan {
  static constexpr unsigned loads_in_flight = 4;
  static constexpr unsigned stride = loads_in_flight * warp_threads;

  std::uint64_t count, stretch;
  T *warp_sums, *block_sums, *total;

  __device__ std::uint64_t begin() const { return lesser(warp_number() * stretch, count); }
  __device__ std::uint64_t end() const { return lesser(begin() + stretch, count); }
};

struct Add {
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

template <class T, class Value>
__global__ __launch_bounds__(block_threads) void sum_kernel(const ScanPlan<T> plan,
                                                            const __grid_constant__ Value value) {
  using Reduce = CUB_NS_QUALIFIER::WarpReduce<T>;
  __shared__ typename Reduce::TempStorage storage[block_warps];
  T sum{};
#pragma unroll 4
  for (std::uint64_t i = plan.begin() + place_in_warp(); i < plan.end(); i += warp_threads) {
    sum = sum + value(i);
  }
  sum = Reduce(storage[threadIdx.x / warp_threads]).Reduce(sum, Add{});
  if (place_in_warp() == 0) plan.warp_sums[warp_number()] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 1; warp < block_warps; ++warp)
    sum = sum + plan.warp_sums[warp_number() + warp];
  plan.block_sums[blockIdx.x] = sum;
}

template <class T, class Value, class Use>
__global__ __launch_bounds__(block_threads) void scan_kernel(const ScanPlan<T> plan,
                                                             const __grid_constant__ Value value,
                                                             const __grid_constant__ Use use) {
  using Scan = CUB_NS_QUALIFIER::WarpScan<T>;
  __shared__ typename Scan::TempStorage storage[block_warps];
  const unsigned warp = threadIdx.x / warp_threads;
  T earlier{};
  const auto sum_before = [&](const T& own) {
    T before, added;
    Scan(storage[warp]).ExclusiveScan(own, before, earlier, Add{}, added);
    __syncwarp();
    earlier = earlier + added;
    return before;
  };

  T share = place_in_warp() < warp ? plan.warp_sums[warp_number() - warp + place_in_warp()] : T{};
  for (unsigned block = place_in_warp(); block < blockIdx.x; block += warp_threads) {
    share = share + plan.block_sums[block];
  }
  sum_before(share);

  const std::uint64_t end = plan.end();
  for (std::uint64_t first = plan.begin(); first < end; first += plan.stride) {
    const auto item = [&](unsigned k) { return first + k * warp_threads + place_in_warp(); };
    T own[plan.loads_in_flight];
#pragma unroll
    for (unsigned k = 0; k < plan.loads_in_flight; ++k)
      own[k] = item(k) < end ? value(item(k)) : T{};
#pragma unroll
    for (unsigned k = 0; k < plan.loads_in_flight; ++k) {
      const T before = sum_before(own[k]);
      if (item(k) < end) use(item(k), before, own[k]);
    }
  }
  if (blockIdx.x + 1 == gridDim.x && threadIdx.x + 1 == block_threads) *plan.total = earlier;
}

struct TaskQueue {
  std::uint64_t* next;
  std::uint64_t size, lanes;
  std::uint32_t claim;
};

/// Each lane steps one search, and takes another task as soon as that ends, so that a warp never
/// waits for its longest. A warp claims tasks in bulk and deals them out to its idle lanes.
template <class Search>
__global__ __launch_bounds__(block_threads) void run_kernel(const TaskQueue queue,
                                                            const __grid_constant__ Search search) {
  const bool takes_tasks = thread_number() < queue.lanes;
  typename Search::State state{};
  bool busy = false;
  std::uint64_t next = 0;
  std::uint32_t in_hand = 0;
  while (true) {
    const unsigned idle = __ballot_sync(whole_warp, takes_tasks && !busy);
    if (idle != 0 && in_hand == 0 && next < queue.size) {
      if (place_in_warp() == 0) next = atomic_add(queue.next, queue.claim);
      next = lesser(__shfl_sync(whole_warp, next, 0), queue.size);
      in_hand = lesser(queue.size - next, std::uint64_t{queue.claim});
    }
    if (idle != 0 && in_hand != 0) {
      const unsigned turn = __popc(idle & ((1U << place_in_warp()) - 1));
      if (takes_tasks && !busy && turn < in_hand) {
        busy = search.start(state, next + turn, thread_number());
      }
      const unsigned dealt = lesser<unsigned>(__popc(idle), in_hand);
      next += dealt;
      in_hand -= dealt;
    } else if (!__any_sync(whole_warp, busy)) {
      return;
    }
    if (busy) busy = search.step(state);
  }
}

}  // namespace haystack::detail
