// The arrays of an index, as the searches see them.
#pragma once

#include <cstdint>
#include <haystack/core/bwt.hpp>
#include <haystack/core/hit.hpp>

namespace haystack::detail {

/// The two-strand text is the forward strand, each sequence followed by a separator, and then its
/// reverse complement. Only the forward strand is stored.
struct IndexParts {
  /// The transform to search a string in, and the one for its reverse complement. With both
  /// strands they are one and the same; otherwise each covers half of the two-strand text.
  Bwt bwt[2];
  PackedText text;
  std::uint64_t strand_length;
  const std::uint64_t* sequence_starts;
  std::uint64_t sequence_count;
  /// A match of this length is hardly chance, so finishing it against the text pays.
  std::uint32_t telling_length;
  std::uint32_t symbols_present;  ///< A bit per code, on either strand.

  /// Twice the forward start, plus one on the reverse strand: hits sort by this. `mirrored` says
  /// that the reverse complement of the string is what stands at `position`.
  HAYSTACK_HD std::uint64_t place(std::uint64_t position, std::uint64_t length,
                                  bool mirrored) const {
    const bool second_half = position >= strand_length;
    const std::uint64_t start = second_half ? 2 * strand_length - 1 - position - length : position;
    return 2 * start + (second_half != mirrored ? 1 : 0);
  }

  HAYSTACK_HD Hit hit_at(std::uint64_t place, unsigned mismatches) const {
    const std::uint64_t sequence = segment_of(sequence_starts, sequence_count, place / 2);
    return {place / 2 - sequence_starts[sequence], static_cast<std::uint32_t>(sequence),
            static_cast<Strand>(place % 2), static_cast<std::uint16_t>(mismatches)};
  }
};

}  // namespace haystack::detail
