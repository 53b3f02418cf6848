// How construction fits its memory.
#pragma once

#include <cstdint>

#include "index/arrays.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

struct RangePlan {
  std::uint64_t capacity, ranges;
  unsigned label_planes;
};

/// Bytes per anchor while they are ranked: a node, and at worst a place among the tied.
inline constexpr std::uint64_t anchor_node_bytes = 8, tied_anchor_bytes = 4;

/// The memory, beyond the text, without which the suffixes of `length` symbols cannot be sorted
/// into `output_bytes`.
std::uint64_t bytes_to_sort(std::uint64_t length, std::uint64_t output_bytes);

/// The same for a whole index.
std::uint64_t bytes_to_build(const IndexShape& shape);

/// The quickest way to sort `suffixes` of a text of `length` in the memory that is left once
/// `reserved` more is taken. It keeps the total under `modest_total` unless that would be slow.
RangePlan plan_ranges(const Workspace& workspace, std::uint64_t suffixes, std::uint64_t length,
                      std::uint64_t reserved, std::uint64_t modest_total);

}  // namespace haystack::detail
