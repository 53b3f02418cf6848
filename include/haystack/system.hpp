// The build and the machine. Every call is thread-safe.
#pragma once

#include <cstdint>
#include <haystack/export.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace haystack {

/// As "MAJOR.MINOR.PATCH".
HAYSTACK_API std::string_view version() noexcept;

/// The least of the affinity mask, the cgroup's CPU quota and OMP_NUM_THREADS.
HAYSTACK_API unsigned default_threads();

struct Device {
  int id;
  std::string name;
  std::uint64_t memory_bytes;
};

struct Devices {
  std::vector<Device> usable;
  std::string problem;  ///< If none is usable: the cause, and a hint.
};

/// The CUDA devices that this build can run on. A missing driver is a `problem`, not an error.
HAYSTACK_API Devices find_devices();

}  // namespace haystack
