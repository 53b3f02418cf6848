#include "search/request.hpp"

#include <algorithm>
#include <haystack/errors.hpp>
#include <haystack/limits.hpp>
#include <string>

namespace haystack::detail {
namespace {

std::uint32_t checked_min_length(std::uint64_t length) {
  if (length == 0) throw ArgumentError("the minimum length must be at least 1");
  // Past the longest query, all minimum lengths mean the same.
  return static_cast<std::uint32_t>(std::min(length, limits::query_length + 1));
}

}  // namespace

Request::Request(const CountOptions& options) : rule(options.rule), mismatches(options.mismatches) {
  if (mismatches > limits::mismatches) {
    throw LimitError(std::to_string(mismatches) + " mismatches are more than the limit of " +
                     std::to_string(limits::mismatches));
  }
}

Request::Request(const LocateOptions& options)
    : Request(CountOptions{options.rule, options.mismatches}) {
  max_hits = options.max_hits;
}

Request::Request(const SmemOptions& options)
    : kind(Kind::smem),
      rule(options.rule),
      min_length(checked_min_length(options.min_length)),
      min_occurrences(options.min_occurrences),
      max_hits(options.max_hits) {
  if (min_occurrences == 0) throw ArgumentError("the minimum occurrences must be at least 1");
}

Request::Request(const MemOptions& options)
    : kind(Kind::mem),
      rule(options.rule),
      min_length(checked_min_length(options.min_length)),
      max_hits(options.max_hits) {}

std::uint64_t Request::effort() const {
  return kind == Kind::mem ? 16 : std::uint64_t{1} << 3 * mismatches;
}

}  // namespace haystack::detail
