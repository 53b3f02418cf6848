// The options of every kind of search, checked and in one form.
#pragma once

#include <cstdint>
#include <haystack/options.hpp>

namespace haystack::detail {

struct Request {
  enum class Kind : std::uint8_t { pattern, smem, mem };

  /// These throw ArgumentError or LimitError.
  explicit Request(const CountOptions& options);
  explicit Request(const LocateOptions& options);
  explicit Request(const SmemOptions& options);
  explicit Request(const MemOptions& options);

  /// Roughly, the time that a query symbol takes, where that of an exact SMEM search is 1.
  std::uint64_t effort() const;

  Kind kind = Kind::pattern;
  MatchRule rule;
  unsigned mismatches = 0;
  std::uint32_t min_length = 1;
  std::uint64_t min_occurrences = 1;
  std::uint64_t max_hits = 0;
};

}  // namespace haystack::detail
