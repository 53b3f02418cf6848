// From a read's seeds to its best place. The same code runs in a kernel and on the host.
#pragma once

#include <cstdint>
#include <haystack/core/index_view.hpp>

namespace mapper {

using haystack::Hit;
using haystack::IndexView;
using haystack::Match;
using haystack::Strand;
using haystack::Symbol;

inline constexpr int longest_read = 10'000;
/// An alignment may stray this far from its seed's diagonal.
inline constexpr int band = 7;
inline constexpr int unplaced = 1 << 20;

/// An alignment of a whole read.
struct Placement {
  std::int64_t start = 0, end = 0;
  std::uint32_t sequence = 0;
  Strand strand = Strand::forward;
  int edits = unplaced;
  int columns = 0;
  int rival_edits = unplaced;  ///< Of the best alignment anywhere else.
};

struct Read {
  const char* letters;
  int length;

  /// Symbol `i` of the read as the forward strand would spell it.
  HAYSTACK_HD Symbol at(int i, Strand strand) const {
    if (strand == Strand::forward) return haystack::encode(letters[i]);
    return haystack::complement(haystack::encode(letters[length - 1 - i]));
  }
};

/// The arrays of a batch and of its SMEMs, all on the host or all on the device.
struct SeededBatch {
  const char* letters;
  const std::uint64_t* read_offsets;
  const std::uint64_t* match_offsets;
  const Match* matches;
  const std::uint64_t* hit_offsets;
  const Hit* hits;
};

/// The least edit distance of the read, in a band around the diagonal that starts at `start`.
HAYSTACK_HD inline Placement align(const IndexView& view, Read read, const Hit& hit,
                                   std::int64_t start) {
  // A cell packs its path's edits, gaps and first diagonal, so that the least cell is the best path
  // and no traceback is needed.
  constexpr int width = 2 * band + 1;
  constexpr std::uint32_t edit = 1 << 18, gap = edit + (1 << 4);
  const auto length = static_cast<std::int64_t>(view.sequence_length(hit.sequence));
  std::uint32_t cells[width];
  for (int k = 0; k < width; ++k) cells[k] = k;

  std::uint64_t window = 0;  // The text under the band, four bits a symbol.
  for (int i = 1 - width; i < read.length; ++i) {
    const std::int64_t position = start + i + band;
    const bool inside = position >= 0 && position < length;
    const std::uint64_t next = inside ? view.symbol_at(hit.sequence, position) : 0;
    window = window >> 4 | next << 4 * (width - 1);
    if (i < 0) continue;
    const Symbol base = read.at(i, hit.strand);
    for (int k = 0; k < width; ++k) {
      std::uint32_t cell = cells[k] + ((window >> 4 * k & 15) == base ? 0 : edit);
      if (k + 1 < width && cells[k + 1] + gap < cell) cell = cells[k + 1] + gap;
      if (k > 0 && cells[k - 1] + gap < cell) cell = cells[k - 1] + gap;
      cells[k] = cell;
    }
  }

  int last = 0;
  std::uint32_t best = cells[0];
  for (int k = 1; k < width; ++k) {
    if (cells[k] >= best) continue;
    best = cells[k];
    last = k;
  }
  const int first = static_cast<int>(best % 16), gaps = static_cast<int>(best % edit / 16);
  const int deletions = (gaps + last - first) / 2;
  const std::int64_t from = start + first - band, to = start + read.length + last - band;
  return {from < 0 ? 0 : from, to > length ? length : to,     hit.sequence,
          hit.strand,          static_cast<int>(best / edit), read.length + deletions};
}

/// Aligns read `i` at each hit of each of its seeds.
HAYSTACK_HD inline Placement place(const IndexView& view, const SeededBatch& batch,
                                   std::uint64_t i) {
  const Read read{batch.letters + batch.read_offsets[i],
                  static_cast<int>(batch.read_offsets[i + 1] - batch.read_offsets[i])};
  Placement best;
  for (std::uint64_t m = batch.match_offsets[i]; m < batch.match_offsets[i + 1]; ++m) {
    const Match seed = batch.matches[m];
    for (std::uint64_t h = batch.hit_offsets[m]; h < batch.hit_offsets[m + 1]; ++h) {
      const Hit hit = batch.hits[h];
      const std::uint64_t before =
          hit.strand == Strand::forward ? seed.start : read.length - seed.end;
      const auto start = static_cast<std::int64_t>(hit.start - before);
      const bool seen = best.edits != unplaced && best.sequence == hit.sequence &&
                        best.strand == hit.strand && best.start <= start + band &&
                        start <= best.start + band;
      if (seen) continue;
      Placement other = align(view, read, hit, start);
      if (other.edits < best.edits) {
        other.rival_edits = best.edits;
        best = other;
      } else if (other.edits < best.rival_edits) {
        best.rival_edits = other.edits;
      }
    }
  }
  return best;
}

}  // namespace mapper
