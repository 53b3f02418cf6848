// Cuts long queries into pieces that lanes search for SMEMs independently.
//
// A piece owns the SMEMs that start in it, and begins by extending the match that runs into it.
// So that no long match is extended again by every piece that it crosses, a tile that one match
// covers whole begins no piece.
#pragma once

#include <cstdint>

#include "search/extension.hpp"

namespace haystack::detail {

struct Piece {
  std::uint32_t query, start;
};

struct Pieces {
  const Piece* list;  ///< Null if each query is one piece.
  std::uint64_t count;

  HAYSTACK_HD Piece at(const Batch& batch, std::uint64_t i) const {
    return list != nullptr ? list[i] : Piece{static_cast<std::uint32_t>(i), batch.start(i)};
  }

  /// Pieces adjoin, since queries do.
  HAYSTACK_HD std::uint32_t end(const Batch& batch, std::uint64_t i) const {
    return i + 1 < count ? at(batch, i + 1).start : batch.start(batch.size);
  }
};

enum class Tile : std::uint8_t { unsuited, covered, cut };

template <class Extender>
struct TileSearch {
  struct State {
    Extender extender;
    std::uint32_t tile;
  };

  SearchInput input;
  Demand demand;  ///< Its length is a tile and the symbol before.
  Tile* tiles;
  Diagonal* diagonals;

  HAYSTACK_HD bool start(State& state, std::uint64_t tile, std::uint64_t lane) const {
    const Batch& batch = input.batch;
    const std::uint64_t size = demand.length - 1, first = tile * size;
    tiles[tile] = Tile::unsuited;
    diagonals[tile] = {Diagonal::none};
    if (first <= batch.start(0) || first + size > batch.start(batch.size)) return false;
    const std::uint32_t query = batch.query_at(first);
    if (first == batch.start(query) || first + size > batch.end(query)) return false;
    state.tile = static_cast<std::uint32_t>(tile);
    state.extender.start(input, Reading::rightward(static_cast<std::int64_t>(first) - 1),
                         demand.length, demand, lane);
    return true;
  }

  HAYSTACK_HD bool step(State& state) const {
    if (state.extender.step(input, demand)) return true;
    const bool covered = state.extender.length() == demand.length;
    tiles[state.tile] = covered ? Tile::covered : Tile::cut;
    if (covered) diagonals[state.tile] = state.extender.diagonal();
    return false;
  }
};

HAYSTACK_HD inline bool tile_matches(const SearchInput& input, std::uint64_t first,
                                     std::uint32_t size, Diagonal diagonal) {
  const Reading query = Reading::rightward(static_cast<std::int64_t>(first));
  const Reading text = diagonal.text_from(query.from);
  if (text.from < 0 || text.from >= static_cast<std::int64_t>(input.index.strand_length))
    return false;
  for (std::uint32_t done = 0; done < size; done += 32) {
    const std::uint32_t differences =
        query.ahead(input.batch.symbols, done).differences(text.ahead(input.index.text, done));
    if (trailing_zeros(differences) < lesser(size - done, 32U)) return false;
  }
  return true;
}

struct PieceBuffers {
  Buffer<Piece> list;
  Buffer<Diagonal> diagonals;
  Buffer<std::uint32_t> reach;
};

/// A covered tile that lies in a repeat has no diagonal of its own, and tries the last one before.
template <class Executor>
Diagonals trace_diagonals(Executor& executor, const SearchInput& input, const Buffer<Tile>& tiles,
                          const Diagonal* found, PieceBuffers& buffers) {
  const std::uint32_t size = executor.tuning().piece_symbols;
  const std::uint64_t count = tiles.size;
  const Tile* const kinds = tiles.data;
  buffers.diagonals = executor.template scratch<Diagonal>(count);
  buffers.reach = executor.template scratch<std::uint32_t>(count);
  Diagonal* const diagonals = buffers.diagonals.data;
  std::uint32_t* const reach = buffers.reach.data;
  executor.template scan<Latest>(
      count,
      [=] HAYSTACK_HD(std::uint64_t t) { return Latest::of(t, found[t].id != Diagonal::none); },
      [=] HAYSTACK_HD(std::uint64_t t, Latest before, Latest own) {
        diagonals[t] = found[(before + own).index];
      });
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t t) {
    if (found[t].id != Diagonal::none || diagonals[t].id == Diagonal::none) return;
    const bool holds =
        kinds[t] == Tile::covered && tile_matches(input, t * size, size, diagonals[t]);
    if (!holds) diagonals[t] = {Diagonal::none};
  });
  // From the last tile backward, which has no diagonal.
  executor.template scan<Latest>(
      count,
      [=] HAYSTACK_HD(std::uint64_t i) {
        return Latest::of(i, i > 0 && diagonals[count - 1 - i].id != diagonals[count - i].id);
      },
      [=] HAYSTACK_HD(std::uint64_t i, Latest before, Latest own) {
        reach[count - 1 - i] = static_cast<std::uint32_t>(count - (before + own).index);
      });
  return {diagonals, reach, size};
}

/// Also gives `input` the diagonals that it finds.
template <class Extender, class Executor>
Pieces cut_pieces(Executor& executor, SearchInput& input, const PackedBatch& packed,
                  std::uint64_t occurrences, std::uint64_t lanes, PieceBuffers& buffers) {
  const Batch batch = input.batch;
  if (!packed.has_long_query) return {nullptr, batch.size};
  const std::uint32_t size = executor.tuning().piece_symbols;
  const std::uint64_t count = packed.end / size + 1;
  const auto tile_buffer = executor.template scratch<Tile>(count);
  const auto found = executor.template scratch<Diagonal>(count);
  const Tile* const tiles = tile_buffer.data;
  executor.run(count, lanes,
               TileSearch<Extender>{input, {size + 1, occurrences}, tile_buffer.data, found.data});
  if (Extender::is_exact) {
    input.diagonals = trace_diagonals(executor, input, tile_buffer, found.data, buffers);
  }

  buffers.list = executor.template scratch<Piece>(batch.size + count);
  Piece* const list = buffers.list.data;
  const auto cuts_buffer = executor.template scratch<std::uint32_t>(count);
  std::uint32_t* const cuts_before = cuts_buffer.data;
  const std::uint32_t cuts = executor.template scan<std::uint32_t>(
      count, [=] HAYSTACK_HD(std::uint64_t t) { return tiles[t] == Tile::cut ? 1U : 0U; },
      [=] HAYSTACK_HD(std::uint64_t t, std::uint32_t before, std::uint32_t cut) {
        cuts_before[t] = before;
        if (cut == 0) return;
        const std::uint32_t query = batch.query_at(t * size);
        list[std::uint64_t{query} + 1 + before] = {query, static_cast<std::uint32_t>(t * size)};
      });
  // A tile in which a query starts is no cut.
  executor.for_each(batch.size, [=] HAYSTACK_HD(std::uint64_t q) {
    list[q + cuts_before[batch.start(q) / size]] = {static_cast<std::uint32_t>(q), batch.start(q)};
  });
  return {list, std::uint64_t{batch.size} + cuts};
}

}  // namespace haystack::detail
