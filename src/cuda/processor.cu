#include <algorithm>

#include "cuda/executor.cuh"

namespace haystack::detail {
namespace {

__global__ void do_nothing() {}

void* allocate_on(int device, std::size_t bytes, DeviceAllocator* allocator) {
  const DeviceGuard guard(device);
  if (allocator != nullptr) return allocator->allocate(bytes);
  void* block = nullptr;
  const cudaError_t status = cudaMalloc(&block, bytes);
  if (status != cudaErrorMemoryAllocation) check(status, "allocating memory");
  cudaGetLastError();
  return block;
}

void release_on(int device, void* block, std::size_t bytes, DeviceAllocator* allocator) noexcept {
  try {
    const DeviceGuard guard(device);
    if (allocator == nullptr) return check(cudaFree(block), "freeing memory");
    // Like cudaFree, wait for kernels that may still use the block.
    check(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel");
    allocator->deallocate(block, bytes);
  } catch (const Error&) {
    // The device has failed, which every later call reports, or the process is ending.
    if (allocator != nullptr) allocator->deallocate(block, bytes);
  }
}

std::uint64_t free_memory() {
  // The driver needs some for the kernels' code and stacks.
  constexpr std::size_t reserve = std::size_t{512} << 20;
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free - std::min(free / 2, reserve);
}

int attribute(int device, cudaDeviceAttr name) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, device), "reading a device's properties");
  return value;
}

}  // namespace

bool has_code_for(int device, int compute_capability) {
  for (const int compiled : {__CUDA_ARCH_LIST__}) {
    if (compiled / 100 == compute_capability / 10 && compiled <= 10 * compute_capability) {
      return true;
    }
  }
  // Only starting the device can tell whether the driver will compile some PTX for it.
  const DeviceGuard guard(device);
  cudaFuncAttributes attributes{};
  const bool loaded = cudaFuncGetAttributes(&attributes, do_nothing) == cudaSuccess;
  cudaGetLastError();
  return loaded;
}

Processor device_processor(int device, std::uint64_t max_memory, const Tuning& tuning,
                           const std::shared_ptr<DeviceAllocator>& allocator) {
  const DeviceGuard guard(device);
  // A caller's pool may already hold what it will hand out.
  if (max_memory == 0 || allocator == nullptr) {
    max_memory = std::min(max_memory == 0 ? unlimited : max_memory, free_memory());
  }
  const auto memory = std::make_shared<Memory>(
      MemorySpace::device, max_memory,
      Memory::Source{[=](std::size_t bytes) { return allocate_on(device, bytes, allocator.get()); },
                     [=](void* block, std::size_t bytes) {
                       release_on(device, block, bytes, allocator.get());
                     }});
  const auto lanes = static_cast<std::uint64_t>(attribute(device, cudaDevAttrMultiProcessorCount)) *
                     attribute(device, cudaDevAttrMaxThreadsPerMultiProcessor);
  return {memory, tuning, false, [=] { return std::make_shared<DeviceGuard>(device); },
          [=](unsigned threads) {
            return std::make_unique<CudaExecutor>(memory, tuning, threads, lanes);
          }};
}

Processor cuda_processor(int device, std::uint64_t max_memory, const Tuning& tuning) {
  return device_processor(device, max_memory, tuning, nullptr);
}

}  // namespace haystack::detail
