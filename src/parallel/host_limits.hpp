// The limits that Linux sets a process, as /proc and the cgroup folders tell them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace haystack::detail {

class HostLimits {
 public:
  /// `root` is put before every path; tests make their own /proc and /sys under it.
  explicit HostLimits(std::string root = "");

  /// The tightest CPU quota of the process's cgroup and its ancestors, in cores, rounded up.
  std::uint64_t cpu_quota() const { return cpu_quota_; }

  /// What the machine and those cgroups have left just now. Page cache counts as free.
  std::uint64_t available_memory() const;

 private:
  std::string root_;
  std::uint64_t cpu_quota_;
  std::vector<std::string> memory_groups_;
};

}  // namespace haystack::detail
