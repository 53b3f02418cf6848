#include "cuda/staging.hpp"

#include <algorithm>

#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

/// Less than this does not repay pinning memory.
constexpr std::uint64_t staged_bytes = std::uint64_t{1} << 20;

void copy(void* to, const void* from, std::uint64_t bytes, cudaMemcpyKind kind,
          cudaStream_t stream) {
  check(cudaMemcpyAsync(to, from, bytes, kind, stream), "copying");
}

void copy_and_wait(void* to, const void* from, std::uint64_t bytes, cudaMemcpyKind kind,
                   cudaStream_t stream) {
  if (bytes == 0) return;
  copy(to, from, bytes, kind, stream);
  check(cudaStreamSynchronize(stream), "copying");
}

}  // namespace

Staging::Staging(unsigned threads)
    : threads_(std::min(threads, 16U)), half_bytes_(threads_ * copy_part_bytes) {}

const Staging::Half& Staging::idle_half(std::uint64_t offset) {
  Half& half = halves_.at(offset / half_bytes_ % 2);
  if (half.copied == nullptr) {
    void* pinned = nullptr;
    const cudaError_t status = cudaMallocHost(&pinned, half_bytes_);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw OutOfMemoryError("out of pinned host memory", MemorySpace::host, half_bytes_);
    }
    check(status, "pinning host memory");
    half.pinned.reset(pinned);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    half.copied.reset(event);
  }
  check(cudaEventSynchronize(half.copied.get()), "copying");
  return half;
}

void Staging::to_device(void* device, const void* host, std::uint64_t bytes, cudaStream_t stream) {
  if (bytes < staged_bytes) {
    return copy_and_wait(device, host, bytes, cudaMemcpyHostToDevice, stream);
  }
  for (std::uint64_t done = 0; done < bytes; done += half_bytes_) {
    const Half& half = idle_half(done);
    const std::uint64_t size = std::min(half_bytes_, bytes - done);
    parallel_copy(half.pinned.get(), static_cast<const char*>(host) + done, size, threads_);
    copy(static_cast<char*>(device) + done, half.pinned.get(), size, cudaMemcpyHostToDevice,
         stream);
    check(cudaEventRecord(half.copied.get(), stream), "copying");
  }
}

void Staging::to_host(void* host, const void* device, std::uint64_t bytes, cudaStream_t stream) {
  if (bytes < staged_bytes) {
    return copy_and_wait(host, device, bytes, cudaMemcpyDeviceToHost, stream);
  }
  const auto size_at = [&](std::uint64_t offset) { return std::min(half_bytes_, bytes - offset); };
  const auto fetch = [&](std::uint64_t offset) {
    const Half& half = idle_half(offset);
    copy(half.pinned.get(), static_cast<const char*>(device) + offset, size_at(offset),
         cudaMemcpyDeviceToHost, stream);
    check(cudaEventRecord(half.copied.get(), stream), "copying");
  };
  fetch(0);
  for (std::uint64_t done = 0; done < bytes; done += half_bytes_) {
    if (done + half_bytes_ < bytes) fetch(done + half_bytes_);
    parallel_copy(static_cast<char*>(host) + done, idle_half(done).pinned.get(), size_at(done),
                  threads_);
  }
}

}  // namespace haystack::detail
