// Long stretches in which queries are known to equal the text. They are checked in parallel, tile
// by tile, so that one lane can cross a chromosome-long match in one step.
#pragma once

#include <cstdint>
#include <limits>

#include "search/reading.hpp"

namespace haystack::detail {

/// Pairs each position of the batch, read rightward, with one of the text.
struct Diagonal {
  static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::min();

  std::int64_t id;

  HAYSTACK_HD static Diagonal of(const Reading& query, const Reading& text) {
    return {text.mirrored ? 2 * (text.from - query.from) + 1 : 2 * (text.from + query.from)};
  }

  HAYSTACK_HD Reading text_from(std::int64_t position) const {
    return (id & 1) != 0 ? Reading::rightward((id >> 1) + position)
                         : Reading::leftward((id >> 1) - position);
  }
};

struct Diagonals {
  const Diagonal* of_tile;     ///< On which the whole tile matches; null if none was sought.
  const std::uint32_t* reach;  ///< Per tile: the first later one with another diagonal.
  std::uint32_t tile_symbols;

  /// A length, no less than `done`, to which the two readings are known to agree.
  HAYSTACK_HD std::uint64_t agreement(const Reading& query, const Reading& text,
                                      std::uint32_t done) const {
    if (of_tile == nullptr || !query.mirrored || done / 2 < tile_symbols) return done;
    const std::uint32_t tile = static_cast<std::uint32_t>(query.position(done)) / tile_symbols;
    if (of_tile[tile].id != Diagonal::of(query, text).id) return done;
    return std::uint64_t{reach[tile]} * tile_symbols - query.from;
  }
};

}  // namespace haystack::detail
