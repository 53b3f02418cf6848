// A caller's side of the device API: streams, arrays and an allocator that keeps accounts.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <haystack/cuda/device_index.hpp>
#include <limits>
#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

namespace test {

inline void must(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// One that does not wait for the default stream, so work that strays there shows as a race.
class OwnStream {
 public:
  OwnStream() { must(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() { cudaStreamDestroy(stream_); }

  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_{};
};

/// Of exactly its size, so that compute-sanitizer sees any access past it. It starts as junk.
template <class T>
class DeviceArray {
 public:
  DeviceArray(std::size_t size, cudaStream_t stream) : size_(size), stream_(stream) {
    if (size == 0) return;
    T* memory = nullptr;
    must(cudaMalloc(&memory, size * sizeof(T)));
    memory_.reset(memory, cudaFree);
    must(cudaMemsetAsync(memory, 0xA5, size * sizeof(T), stream));
  }

  DeviceArray(const std::vector<T>& host, cudaStream_t stream) : DeviceArray(host.size(), stream) {
    copy(data(), host.data(), cudaMemcpyHostToDevice);
  }

  T* data() const { return memory_.get(); }

  std::vector<T> to_host() const {
    std::vector<T> host(size_);
    copy(host.data(), data(), cudaMemcpyDeviceToHost);
    return host;
  }

 private:
  void copy(T* to, const T* from, cudaMemcpyKind kind) const {
    if (size_ > 0) must(cudaMemcpyAsync(to, from, size_ * sizeof(T), kind, stream_));
    must(cudaStreamSynchronize(stream_));
  }

  std::size_t size_;
  cudaStream_t stream_;
  std::shared_ptr<T> memory_;
};

struct CountingAllocator : haystack::DeviceAllocator {
  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    if (++calls > last_granted_call) return nullptr;
    must(cudaMalloc(&memory, bytes));
    live[memory] = bytes;
    held += bytes;
    peak = std::max(peak, held);
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes) noexcept override {
    const auto block = live.find(memory);
    // A block that comes back wrongly stays on the books, and shows as a leak.
    if (block == live.end() || block->second != bytes || cudaFree(memory) != cudaSuccess) return;
    live.erase(block);
    held -= bytes;
  }

  std::size_t last_granted_call = std::numeric_limits<std::size_t>::max();
  std::size_t calls = 0, held = 0, peak = 0;
  std::map<void*, std::size_t> live;
};

}  // namespace test
