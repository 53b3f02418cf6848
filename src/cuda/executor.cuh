// The executor for one CUDA stream; parallel/executor.hpp states what each call does.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "backend/engine_on.hpp"
#include "cuda/kernels.cuh"
#include "cuda/staging.hpp"

namespace haystack::detail {

class CudaExecutor;
extern template class IndexEngine<CudaExecutor>;
extern template class SearchEngine<CudaExecutor>;

class CudaExecutor final : public SearchEngine<CudaExecutor> {
 public:
  /// A card is there for this job, so construction takes what its budget allows.
  static std::uint64_t modest_build_bytes(std::uint64_t /*bases*/, std::uint64_t /*name_bytes*/) {
    return unlimited;
  }

  CudaExecutor(std::shared_ptr<Memory> memory, const Tuning& tuning, unsigned threads,
               std::uint64_t max_lanes)
      : SearchEngine(std::move(memory), tuning), staging_(threads), max_lanes_(max_lanes) {}

  /// No work may be pending. At first it is the stream of whichever thread drives the executor.
  void use_stream(cudaStream_t stream) { stream_ = stream; }

  std::uint64_t max_lanes() const { return max_lanes_; }

  void fill(void* destination, int byte, std::uint64_t bytes) override {
    if (bytes != 0) check(cudaMemsetAsync(destination, byte, bytes, stream_), "filling memory");
  }
  void to_host(void* host, const void* source, std::uint64_t bytes) override {
    staging_.to_host(host, source, bytes, stream_);
  }
  void from_host(void* destination, const void* host, std::uint64_t bytes) override {
    staging_.to_device(destination, host, bytes, stream_);
  }
  void finish() override { check(cudaStreamSynchronize(stream_), "running a kernel"); }

  template <class Function>
  void for_each(std::uint64_t count, const Function& function, std::uint64_t /*grain*/ = 0) {
    launch(for_each_kernel<Function>, count, count, function);
  }

  template <class T, class Value, class Use>
  T scan(std::uint64_t count, const Value& value, const Use& use) {
    if (count == 0) return T{};
    constexpr std::uint64_t stride = ScanPlan<T>::stride;
    const std::uint64_t stretch = divide_up(count, max_lanes_ / warp_threads * stride) * stride;
    const std::uint64_t blocks = divide_up(count, stretch * block_warps);
    const auto sums = scratch<T>(1 + blocks + blocks * block_warps);
    const ScanPlan<T> plan{count, stretch, sums.data + 1 + blocks, sums.data + 1, sums.data};
    launch(sum_kernel<T, Value>, blocks * block_threads, plan, value);
    launch(scan_kernel<T, Value, Use>, blocks * block_threads, plan, value, use);
    return read(plan.total);
  }

  template <class Flags, class Store>
  void ballot(std::uint64_t blocks, const Flags& flags, const Store& store) {
    launch(ballot_kernel<Flags, Store>, blocks * warp_threads, blocks, flags, store);
  }

  std::uint64_t select(const Labels& labels, std::uint64_t label, std::span<std::uint64_t> out) {
    constexpr unsigned chunks_each = 8;
    const auto total = zeroed(scratch<std::uint64_t>(1));
    launch(select_kernel<chunks_each>,
           divide_up(labels.chunks, chunks_each * warp_threads) * warp_threads, labels, label,
           out.data(), std::uint64_t{out.size()}, total.data);
    return read(total.data);
  }

  void sort(SortArrays& arrays, std::uint64_t count, unsigned key_bits, unsigned grouped_from);

  template <class Search>
  void run(std::uint64_t tasks, std::uint64_t lanes, const Search& search) {
    lanes = std::min({lanes, tasks, max_lanes_});
    if (lanes == 0) return;
    const auto next = zeroed(scratch<std::uint64_t>(1));
    const auto claim =
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(tasks / lanes, 32, 256));
    launch(run_kernel<Search>, lanes, TaskQueue{next.data, tasks, lanes, claim}, search);
  }

 private:
  template <class... Arguments>
  void launch(void (*kernel)(Arguments...), std::uint64_t threads, const Arguments&... arguments) {
    if (threads == 0) return;
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(divide_up(threads, block_threads));
    config.blockDim = block_threads;
    config.stream = stream_;
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "starting a kernel");
  }

  cudaStream_t stream_ = cudaStreamPerThread;
  Staging staging_;
  std::uint64_t max_lanes_;
};

}  // namespace haystack::detail
