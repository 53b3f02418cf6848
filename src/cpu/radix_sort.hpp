#pragma once

#include <cstdint>

#include "parallel/executor.hpp"

namespace haystack::detail {

/// Sorts keys, and values if there are any, in place by most significant digit. Keys that are in
/// order from `grouped_from` up are sorted group by group.
void radix_sort(const SortArrays& arrays, std::uint64_t count, unsigned key_bits,
                unsigned grouped_from, unsigned threads);

}  // namespace haystack::detail
