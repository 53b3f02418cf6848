// What the machine, and the job's cgroup, leave to this process.
#pragma once

#include <cstdint>

namespace haystack::detail {

/// `requested`, or if that is 0 the bytes that this process could still take.
std::uint64_t host_budget(std::uint64_t requested);

}  // namespace haystack::detail
