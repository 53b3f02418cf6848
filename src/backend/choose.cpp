#include "backend/choose.hpp"

#include <algorithm>
#include <haystack/system.hpp>

namespace haystack {

std::string_view version() noexcept { return HAYSTACK_VERSION; }

#if !HAYSTACK_WITH_CUDA
Devices find_devices() {
  return {{}, "haystack was built without CUDA; build it with HAYSTACK_CUDA=ON"};
}

detail::Processor detail::cuda_processor(int /*device*/, std::uint64_t /*max_memory*/,
                                         const Tuning& /*tuning*/) {
  throw DeviceError(find_devices().problem);
}
#endif

std::vector<int> detail::choose_devices(const Resources& resources) {
  if (resources.backend == Backend::cpu) return {};
  const Devices devices = find_devices();
  if (devices.usable.empty()) {
    if (resources.backend == Backend::automatic && resources.devices.empty()) return {};
    throw DeviceError("no usable CUDA device: " + devices.problem);
  }
  for (const int id : resources.devices) {
    if (std::ranges::count(devices.usable, id, &Device::id) != 0) continue;
    std::string usable;
    for (const Device& device : devices.usable)
      usable.append(" ").append(std::to_string(device.id));
    throw DeviceError("CUDA device " + std::to_string(id) + " cannot be used; these can:" + usable);
  }
  return resources.devices.empty() ? std::vector{devices.usable.front().id} : resources.devices;
}

detail::Processor detail::choose_processor(const Resources& resources, const Tuning& tuning) {
  const std::vector<int> devices = choose_devices(resources);
  return devices.empty() ? cpu_processor(resources.max_memory, tuning)
                         : cuda_processor(devices.front(), resources.max_gpu_memory, tuning);
}

}  // namespace haystack
