// What a search finds, before its hits are located.
#pragma once

#include <cstdint>
#include <functional>

#include "parallel/atomics.hpp"

namespace haystack::detail {

/// Where some hits are: the first of consecutive rows, or one place.
struct Handle {
  enum class Kind : std::uint8_t {
    none,
    rows,
    mirrored_rows,  ///< Of the reverse complement, in the opposite transform.
    preceded_rows,  ///< The same, with one more symbol in front.
    place,
  };

  static constexpr unsigned mismatch_bits = 3, key_bits = 36 + mismatch_bits;
  /// The hits lie in several spans, which only a second search can list.
  static constexpr std::uint64_t scattered_flag = std::uint64_t{1} << 63;

  std::uint64_t bits;

  HAYSTACK_HD static Handle make(Kind kind, std::uint64_t value, unsigned mismatches = 0) {
    return {static_cast<std::uint64_t>(kind) << key_bits | value << mismatch_bits | mismatches};
  }

  HAYSTACK_HD Kind kind() const { return static_cast<Kind>(bits >> key_bits & 7); }
  /// The row or the place, then the mismatches.
  HAYSTACK_HD std::uint64_t key() const { return bits & low_bits(key_bits); }
  HAYSTACK_HD bool scattered() const { return (bits & scattered_flag) != 0; }
};

struct Span {
  std::uint64_t count;
  Handle handle;

  HAYSTACK_HD void add(const Span& more) {
    handle.bits |= count == 0 ? more.handle.bits : Handle::scattered_flag;
    count += more.count;
  }

  HAYSTACK_HD void add_atomically(const Span& more) {
    const bool first = atomic_add(&count, more.count) == 0;
    atomic_or(&handle.bits, first ? more.handle.bits : Handle::scattered_flag);
  }
};

struct alignas(16) Seed {
  std::uint32_t query;
  std::uint32_t start, end;  ///< Positions in the batch.
  std::uint32_t previous;    ///< While seeds are unordered: the last one of the same task.
  Span hits;
};

/// Seeds in order. The first query may have had some in the list before, and the last may have
/// more.
struct SeedList {
  const Seed* seeds;
  std::uint64_t count;
  std::uint32_t first_query, last_query;
  bool ends_batch;
};

using SeedHandler = std::function<void(const SeedList&)>;

}  // namespace haystack::detail
