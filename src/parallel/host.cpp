#include "parallel/host.hpp"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <haystack/core/portable.hpp>
#include <haystack/limits.hpp>
#include <haystack/system.hpp>
#include <iterator>
#include <optional>
#include <sstream>

#include "parallel/host_limits.hpp"
#include "parallel/memory.hpp"

namespace haystack::detail {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::istream&& text) { return {std::istream_iterator<std::string>(text), {}}; }

/// Nothing for a word such as "max" or "-1", or for one that is missing.
std::optional<std::uint64_t> number_at(const Words& words, std::size_t i) {
  if (i >= words.size()) return {};
  std::uint64_t number = 0;
  const auto result = std::from_chars(words[i].data(), words[i].data() + words[i].size(), number);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> number_after(const Words& words, std::string_view key) {
  return number_at(words, std::ranges::find(words, key) - words.begin() + 1);
}

std::optional<std::uint64_t> number_in(const std::string& path) {
  return number_at(words_of(std::ifstream(path)), 0);
}

bool lists(const std::string& list, const std::string& item) {
  return (',' + list + ',').find(',' + item + ',') != std::string::npos;
}

/// The folders of the process's cgroup and its visible ancestors, in the version 2 hierarchy and in
/// the version 1 hierarchy that has `controller`.
Words cgroup_folders(const std::string& root, const std::string& controller) {
  std::filesystem::path in_v1, in_v2;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (controllers.empty()) in_v2 = path;
    if (lists(controllers, controller)) in_v1 = path;
  }

  Words folders;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    if (line.find(" - cgroup") == std::string::npos) continue;
    // ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS
    const Words fields = words_of(std::istringstream(line));
    const bool v2 = line.find(" - cgroup2 ") != std::string::npos;
    if (fields.size() < 5 || !(v2 || lists(fields.back(), controller))) continue;
    // In a container the mount may start at the group itself, or at one of its ancestors.
    folders.push_back(root + fields[4]);
    for (const auto& step : (v2 ? in_v2 : in_v1).lexically_relative(fields[3])) {
      if (step == "..") break;
      folders.push_back(folders.back() + '/' + step.native());
    }
  }
  return folders;
}

std::uint64_t cpu_quota_of(const std::string& folder) {
  const Words v2 = words_of(std::ifstream(folder + "/cpu.max"));
  const auto quota = v2.empty() ? number_in(folder + "/cpu.cfs_quota_us") : number_at(v2, 0);
  const auto period = v2.empty() ? number_in(folder + "/cpu.cfs_period_us") : number_at(v2, 1);
  return quota && period && *period != 0 ? divide_up(*quota, *period) : unlimited;
}

std::uint64_t memory_left_in(const std::string& folder) {
  const auto v1_limit = number_in(folder + "/memory.limit_in_bytes");
  const auto limit = v1_limit ? v1_limit : number_in(folder + "/memory.max");
  // Version 1 writes "no limit" as a number near 2^63.
  if (!limit || *limit >> 62 != 0) return unlimited;

  const std::uint64_t usage =
      number_in(folder + (v1_limit ? "/memory.usage_in_bytes" : "/memory.current")).value_or(0);
  const Words stat = words_of(std::ifstream(folder + "/memory.stat"));
  const std::string prefix = v1_limit ? "total_" : "";
  const std::uint64_t cache = number_after(stat, prefix + "active_file").value_or(0) +
                              number_after(stat, prefix + "inactive_file").value_or(0);
  return *limit - std::min(*limit, usage - std::min(usage, cache));
}

/// Some schedulers set `ulimit -v` or `ulimit -d` instead of a cgroup's limit.
std::uint64_t left_under(int resource, std::string_view usage_key) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  const Words status = words_of(std::ifstream("/proc/self/status"));
  const std::uint64_t used = number_after(status, usage_key).value_or(0) * 1024;
  return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, used);
}

const HostLimits& this_host() {
  static const HostLimits limits;
  return limits;
}

}  // namespace

HostLimits::HostLimits(std::string root) : root_(std::move(root)), cpu_quota_(unlimited) {
  for (const std::string& folder : cgroup_folders(root_, "cpu")) {
    cpu_quota_ = std::min(cpu_quota_, cpu_quota_of(folder));
  }
  memory_groups_ = cgroup_folders(root_, "memory");
  std::erase_if(memory_groups_,
                [](const std::string& folder) { return memory_left_in(folder) == unlimited; });
}

std::uint64_t HostLimits::available_memory() const {
  const auto kibibytes =
      number_after(words_of(std::ifstream(root_ + "/proc/meminfo")), "MemAvailable:");
  // A bare chroot has no /proc.
  std::uint64_t available =
      kibibytes ? *kibibytes * 1024 : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const std::string& folder : memory_groups_) {
    available = std::min(available, memory_left_in(folder));
  }
  return available;
}

std::uint64_t host_budget(std::uint64_t requested) {
  if (requested != 0) return requested;
  return std::min({this_host().available_memory(), left_under(RLIMIT_AS, "VmSize:"),
                   left_under(RLIMIT_DATA, "VmData:")});
}

}  // namespace haystack::detail

unsigned haystack::default_threads() {
  // OpenMP knows the affinity mask from before it bound this thread to one core.
  std::uint64_t threads = std::min<std::uint64_t>(omp_get_num_procs(), limits::threads);
  threads = std::min(threads, detail::this_host().cpu_quota());
  if (const char* setting = std::getenv("OMP_NUM_THREADS")) {
    const std::uint64_t wanted = std::strtoull(setting, nullptr, 10);
    if (wanted != 0) threads = std::min(threads, wanted);
  }
  return static_cast<unsigned>(std::max<std::uint64_t>(threads, 1));
}
