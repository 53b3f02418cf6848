// The records that searches return, on the host and on the device.
#pragma once

#include <cstdint>
#include <haystack/core/portable.hpp>

namespace haystack {

// NOLINTNEXTLINE(performance-enum-size): it fills what would be padding in a hit.
enum class Strand : std::uint16_t { forward, reverse };

/// A place in the reference. It has no padding, so equal hits have equal bytes.
struct Hit {
  std::uint64_t start;     ///< The leftmost base in forward coordinates, on either strand; from 0.
  std::uint32_t sequence;  ///< Numbered in input order.
  Strand strand;
  std::uint16_t mismatches;

  HAYSTACK_HD friend bool operator==(const Hit& a, const Hit& b) {
    return a.start == b.start && a.sequence == b.sequence && a.strand == b.strand &&
           a.mismatches == b.mismatches;
  }
};

/// A half-open interval of a query, and the number of its hits before any cap.
struct Match {
  std::uint64_t start, end, count;

  HAYSTACK_HD friend bool operator==(const Match& a, const Match& b) {
    return a.start == b.start && a.end == b.end && a.count == b.count;
  }
};

}  // namespace haystack
