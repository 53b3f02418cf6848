// The CUDA runtime behind typed errors.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <haystack/cuda/device_index.hpp>
#include <memory>

#include "backend/engine.hpp"

namespace haystack::detail {

/// Throws DeviceError, or OutOfMemoryError, that names the `action`.
void check(cudaError_t status, const char* action);

/// Makes a device the calling thread's, and then gives the thread back what it had.
class DeviceGuard {
 public:
  explicit DeviceGuard(int device);
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;
  ~DeviceGuard();

 private:
  void* earlier_context_ = nullptr;
};

/// Whether this build has code that the device can run.
bool has_code_for(int device, int compute_capability);

/// As `cuda_processor`, with the caller's own source of memory unless that is null.
Processor device_processor(int device, std::uint64_t max_memory, const Tuning& tuning,
                           const std::shared_ptr<DeviceAllocator>& allocator);

}  // namespace haystack::detail
