// Anchors settle ties between suffixes in one step, however long the repeat.
//
// A suffix's head is its first 30 symbols, and its anchor the place of the least-hashing 7-mer
// within that head. Suffixes with equal heads have their anchors equally far on, so they sort as
// their anchors do; and neighbours share an anchor, so about one position in 12 is one.
// A head with a period of 14 or less is part of a run, where every period would hold an anchor.
// Such suffixes get none: they sort by how their run ends, then by the anchor that follows it.
#pragma once

#include <cstdint>

#include "build/sort_text.hpp"

namespace haystack::detail {

inline constexpr unsigned head_length = 30;
inline constexpr unsigned anchor_kmer = 7;
inline constexpr unsigned anchor_choices = head_length - anchor_kmer;
/// Under half a head, so that runs of different periods never adjoin.
inline constexpr unsigned max_period = 14;

/// The hash of the k-mer at `offset`, with the offset in its low six bits to break ties.
HAYSTACK_HD inline std::uint32_t hash_at(const SymbolWord& window, unsigned offset) {
  std::uint32_t kmer = 0;
  for (unsigned p = 0; p < 4; ++p) {
    kmer |= (window.plane[p] >> offset & 0x7F) << 8 * p;
  }
  // K-mers of period 1 or 2 lose, or each of them in a short run would be an anchor in turn.
  const bool repetitive = ((kmer ^ kmer >> 2) & 0x1F1F1F1F) == 0;
  return ((repetitive ? ~0U : kmer * 0x9E3779B1U) & ~63U) | offset;
}

/// From 1 to `anchor_choices`: never 0, so that following anchors makes progress.
HAYSTACK_HD inline unsigned anchor_offset(const SymbolWord& head) {
  std::uint32_t least = ~0U;
  // The loop takes in offset 0 only to fill whole vectors.
  for (unsigned offset = 0; offset <= anchor_choices; ++offset) {
    least = lesser(least, hash_at(head, offset) | (offset == 0 ? ~0U : 0));
  }
  return least & 63;
}

/// Which of the window's first 32 positions have another anchor than the position before.
HAYSTACK_HD inline std::uint32_t anchor_changes(const LongWindow& window) {
  constexpr unsigned span = 56;
  std::uint32_t hashes[span];
  for (unsigned first = 0; first < span; first += 24) {
    const SymbolWord part = window.from(first);
    for (unsigned i = 0; i < lesser(24U, span - first); ++i)
      hashes[first + i] = hash_at(part, i) + first;
  }
  // The anchor changes if the k-mer that leaves, or the one that enters, beats those that stay.
  // These loops vectorise, which makes them quicker than a sliding minimum.
  std::uint32_t changes = 0;
  for (unsigned i = 0; i < 32; ++i) {
    std::uint32_t staying = ~0U;
#ifndef __CUDACC__
#pragma GCC unroll 32
#endif
    for (unsigned k = 1; k < anchor_choices; ++k) staying = lesser(staying, hashes[i + k]);
    changes |= static_cast<std::uint32_t>(lesser(hashes[i], hashes[i + anchor_choices]) < staying)
               << i;
  }
  return changes;
}

/// Which of the window's first 32 positions have a head of this period, which is 8 or more.
HAYSTACK_HD inline std::uint32_t heads_of_period(const LongWindow& window, unsigned period) {
  std::uint64_t differs = 0;
  for (const std::uint64_t plane : window.plane) differs |= plane ^ plane >> period;
  for (unsigned reach = 1; reach < 16; reach *= 2) differs |= differs >> reach;
  return ~static_cast<std::uint32_t>(differs | differs >> (head_length - period - 16));
}

/// Every shorter period has a multiple from here to `max_period`.
inline constexpr unsigned min_tested_period = max_period / 2 + 1;

HAYSTACK_HD inline std::uint32_t periodic_heads(const LongWindow& window) {
  std::uint32_t periodic = 0;
  for (unsigned period = min_tested_period; period <= max_period; ++period) {
    periodic |= heads_of_period(window, period);
  }
  return periodic;
}

/// A maximal stretch of positions whose heads are periodic.
struct Run {
  std::uint64_t start;
  std::uint64_t end : 59;
  std::uint64_t breaker : 4;  ///< The symbol that ends the period.
  std::uint64_t rises : 1;    ///< Whether that is greater than the period would have had it.
};

/// 64 positions.
struct alignas(16) AnchorChunk {
  std::uint64_t firsts;  ///< The first position outside runs of each that share an anchor.
  std::uint32_t anchors_before;
  std::uint32_t runs_before : 31;  ///< Those that end before this chunk.
  std::uint32_t touches_run : 1;
};

struct AnchorMap {
  const AnchorChunk* chunks;
  const Run* runs;
  std::uint64_t chunk_count, anchor_count;

  /// Null if `position` is in none.
  HAYSTACK_HD const Run* run_at(std::uint64_t position) const {
    const AnchorChunk chunk = chunks[position / 64];
    if (chunk.touches_run == 0) return nullptr;
    const Run* run = runs + chunk.runs_before;
    while (run->end <= position) ++run;
    return run->start <= position ? run : nullptr;
  }

  HAYSTACK_HD void prefetch_chunk(std::uint64_t position) const {
    prefetch(chunks + position / 64);
  }

  /// The number, in text order, of the anchor of a position that is in no run.
  HAYSTACK_HD std::uint32_t anchor_of(std::uint64_t position) const {
    const AnchorChunk chunk = chunks[position / 64];
    return chunk.anchors_before + popcount(chunk.firsts << (63 - position % 64)) - 1;
  }
};

}  // namespace haystack::detail
