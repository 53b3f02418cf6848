// From a caller's resources to processors.
#pragma once

#include <vector>

#include "backend/engine.hpp"

namespace haystack::detail {

/// The devices that `resources` allows and that can be used; none means the CPU. Throws
/// DeviceError if CUDA is demanded and cannot be had.
std::vector<int> choose_devices(const Resources& resources);

/// For work that runs on one processor.
Processor choose_processor(const Resources& resources, const Tuning& tuning);

}  // namespace haystack::detail
