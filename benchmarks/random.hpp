#pragma once

#include <cstdint>
#include <haystack/core/portable.hpp>

namespace haystack::bench {

/// SplitMix64. Each piece of work has its own stream, so that threads change nothing.
class Random {
 public:
  HAYSTACK_HD explicit Random(std::uint64_t seed) : state_(seed) {}

  HAYSTACK_HD static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  /// An independent generator for each `number`.
  HAYSTACK_HD Random stream(std::uint64_t number) const {
    return Random(mix(mix(state_) + ~number));
  }

  HAYSTACK_HD std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15); }

  HAYSTACK_HD std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(static_cast<unsigned __int128>(next()) * bound >> 64);
  }

  /// From `low` up to, but not including, `high`.
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(next() >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t state_;
};

}  // namespace haystack::bench
