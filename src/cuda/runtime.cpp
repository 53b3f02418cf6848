#include "cuda/runtime.hpp"

#include <dlfcn.h>

#include <haystack/errors.hpp>
#include <haystack/system.hpp>
#include <string>

namespace haystack {
namespace {

/// The runtime can only restore a device by starting it, which would take memory on a card that
/// the caller never used. The driver can restore "none".
struct ContextCalls {
  int (*get)(void**) = nullptr;
  int (*set)(void*) = nullptr;

  ContextCalls() {
    void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (driver == nullptr) throw DeviceError(find_devices().problem);
    get = reinterpret_cast<decltype(get)>(dlsym(driver, "cuCtxGetCurrent"));
    set = reinterpret_cast<decltype(set)>(dlsym(driver, "cuCtxSetCurrent"));
    if (get == nullptr || set == nullptr) throw DeviceError("libcuda.so.1 is not a CUDA driver");
  }
};

const ContextCalls& context_calls() {
  static const ContextCalls calls;
  return calls;
}

std::string cuda_version(int number) {
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

std::string explain(cudaError_t status) {
  if (status == cudaErrorNoDevice) {
    return "no device is visible; ask the scheduler for one, and check CUDA_VISIBLE_DEVICES";
  }
  if (status != cudaErrorInsufficientDriver) return cudaGetErrorString(status);
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver was found; in a container, use Apptainer's --nv or Docker's --gpus";
  }
  return "the driver supports CUDA " + cuda_version(driver) + ", but haystack was built with " +
         cuda_version(CUDART_VERSION) + "; build it with an older toolkit";
}

}  // namespace

Devices find_devices() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    return {{}, explain(status)};
  }
  Devices devices{{}, explain(cudaErrorNoDevice)};
  for (int id = 0; id < count; ++id) {
    cudaDeviceProp properties{};
    detail::check(cudaGetDeviceProperties(&properties, id), "reading a device's properties");
    const int capability = 10 * properties.major + properties.minor;
    if (detail::has_code_for(id, capability)) {
      devices.usable.push_back({id, properties.name, properties.totalGlobalMem});
    } else {
      devices.problem = "this build has no code for the " + std::string(properties.name) +
                        "; build it with CMAKE_CUDA_ARCHITECTURES=" + std::to_string(capability);
    }
  }
  if (!devices.usable.empty()) devices.problem.clear();
  return devices;
}

namespace detail {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or CUB would report it again.
  const std::string message = "CUDA failed while " + std::string(action) + ": " + explain(status);
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemoryError(message + " on the device", MemorySpace::device, 0);
  }
  throw DeviceError(message);
}

DeviceGuard::DeviceGuard(int device) {
  // This fails only if nothing has started the driver, and then the thread has no context.
  if (context_calls().get(&earlier_context_) != 0) earlier_context_ = nullptr;
  check(cudaSetDevice(device), "starting the device");
}

// NOLINTNEXTLINE(bugprone-exception-escape): only the first call can throw, and it has been made.
DeviceGuard::~DeviceGuard() { context_calls().set(earlier_context_); }

}  // namespace detail
}  // namespace haystack
