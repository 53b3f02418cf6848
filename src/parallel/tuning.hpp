#pragma once

#include <cstdint>

#include "parallel/memory.hpp"

namespace haystack::detail {

/// Ceilings on the sizes into which work is cut. None changes an answer; tests lower them to reach,
/// on small inputs, the paths that large ones take.
struct Tuning {
  std::uint64_t range_suffixes = std::uint64_t{1} << 28;
  unsigned label_planes = 8;
  std::uint64_t chunk_symbols = unlimited;
  std::uint64_t page_seeds = std::uint64_t{1} << 25;
  std::uint64_t page_hits = std::uint64_t{1} << 26;
  std::uint32_t piece_symbols = 256;
  unsigned kmer_depth = 15;
  bool whole_suffix_array = true;
  /// Fills new buffers with junk and, on the CPU, runs tasks out of order.
  bool scramble = false;
};

}  // namespace haystack::detail
