// Options, meant for designated initialisers: `{.min_length = 25, .max_hits = 100}`.
#pragma once

#include <cstdint>
#include <functional>
#include <haystack/match_rule.hpp>
#include <limits>
#include <string_view>
#include <vector>

namespace haystack {

/// `automatic` is CUDA if a device is usable (see `find_devices`), and the CPU otherwise.
enum class Backend : std::uint8_t { automatic, cuda, cpu };

/// A report from long work. Each stage reports a `fraction` of 0 first and of 1 last.
struct Progress {
  std::string_view stage;
  double fraction;
  std::uint64_t peak_bytes;  ///< The most memory held in this stage, where the work runs.
};

/// Where work runs and what it may use. None of this changes an answer.
struct Resources {
  Backend backend = Backend::automatic;
  /// Host threads; 0 means `default_threads()`.
  unsigned threads = 0;
  /// CUDA devices. Searches use all of them, other work the first. Empty means the first usable.
  std::vector<int> devices{};
  /// Bytes of host memory, apart from a mapped index and the caller's own queries and results.
  /// 0 means what the system and the cgroup have available.
  std::uint64_t max_memory = 0;
  /// Bytes on each device, the index included. 0 means what is free there.
  std::uint64_t max_gpu_memory = 0;
  /// Called on the calling thread. If it throws, the work ends with that exception.
  std::function<void(const Progress&)> on_progress{};
};

struct BuildOptions {
  bool forward_only = false;
  /// One text position in this many is stored. Lower is faster to locate, and larger.
  std::uint32_t sa_rate = 16;
};

struct OpenOptions {
  /// Turn this off only for a trusted file: searching a damaged index is undefined behaviour.
  bool checksum = true;
  /// For the checksum; 0 means `default_threads()`.
  unsigned threads = 0;
};

inline constexpr std::uint64_t all_hits = std::numeric_limits<std::uint64_t>::max();

struct CountOptions {
  MatchRule rule{};
  unsigned mismatches = 0;
};

struct LocateOptions {
  MatchRule rule{};
  unsigned mismatches = 0;
  std::uint64_t max_hits = all_hits;
};

struct SmemOptions {
  MatchRule rule{};
  std::uint64_t min_length = 19;
  std::uint64_t min_occurrences = 1;
  std::uint64_t max_hits = 20;
};

struct MemOptions {
  MatchRule rule{};
  std::uint64_t min_length = 20;
  std::uint64_t max_hits = all_hits;
};

}  // namespace haystack
