// From sorted suffixes to the arrays of a `Bwt`.
#pragma once

#include <cstdint>

#include "build/sort_in_ranges.hpp"
#include "index/arrays.hpp"
#include "parallel/atomics.hpp"

namespace haystack::detail {

/// A transform without its counts. Until those are made, a block's `counts` holds the third plane
/// of its symbols.
struct RawTransform {
  Buffer<RankBlock> blocks;
  Buffer<std::uint64_t> fourth_plane, samples, whole_text_row;
  std::uint64_t samples_written = 0;

  RawTransform(Workspace& workspace, const IndexShape& shape)
      : blocks(workspace.allocate<RankBlock>(shape.blocks())),
        fourth_plane(workspace.allocate<std::uint64_t>(shape.blocks())),
        samples(workspace.zeroed(workspace.allocate<std::uint64_t>(shape.sample_words()))),
        whole_text_row(workspace.allocate<std::uint64_t>(1)) {}
};

template <class Executor>
void write_range(Executor& executor, const IndexShape& shape, const SortedRange& range,
                 RawTransform& raw) {
  const std::uint64_t first_block = range.first / block_rows;
  const std::uint64_t skipped = range.first % block_rows;
  RankBlock* const blocks = raw.blocks.data + first_block;
  std::uint64_t* const fourth_plane = raw.fourth_plane.data + first_block;
  const std::uint64_t block_count = (skipped + range.count) / block_rows + 1;
  executor.ballot(
      block_count,
      [=] HAYSTACK_HD(std::uint64_t i) {
        return i - skipped < range.count ? Entry{range.entries[i - skipped]}.payload() : 0U;
      },
      [=] HAYSTACK_HD(std::uint64_t b, const BallotPlanes& planes) {
        const bool begun = b == 0 && skipped != 0;
        const RankBlock earlier = begun ? blocks[b] : RankBlock{};
        blocks[b] = {earlier.low | planes.plane[0], earlier.high | planes.plane[1],
                     earlier.sampled | planes.plane[4], earlier.counts | planes.plane[2]};
        fourth_plane[b] = (begun ? fourth_plane[b] : 0) | planes.plane[3];
      });

  std::uint64_t* const samples = raw.samples.data;
  std::uint64_t* const whole_text_row = raw.whole_text_row.data;
  const std::uint64_t first_sample = raw.samples_written, rate = shape.sa_rate;
  const unsigned width = shape.sample_width();
  const auto sampled_in = [=] HAYSTACK_HD(std::uint64_t b) {
    return blocks[b].sampled & ~(b == 0 ? low_bits(skipped) : 0);
  };
  raw.samples_written += executor.template scan<std::uint32_t>(
      block_count, [=] HAYSTACK_HD(std::uint64_t b) { return popcount(sampled_in(b)); },
      [=] HAYSTACK_HD(std::uint64_t b, std::uint32_t before, std::uint32_t) {
        for (std::uint64_t rows = sampled_in(b); rows != 0; rows &= rows - 1) {
          const std::uint64_t i = b * block_rows + lowest_bit(rows) - skipped;
          const std::uint64_t position = Entry{range.entries[i]}.position();
          set_packed(samples, width, first_sample + before++, position / rate);
          if (position == 0) *whole_text_row = range.first + i;
        }
      });
}

/// Occurrences of each nibble, then of samples and of rare blocks.
struct Tally {
  static constexpr unsigned samples = symbol_count, rare_blocks = samples + 1;
  static constexpr unsigned columns = rare_blocks + 1;

  std::uint64_t column[columns];

  /// `rows` masks those of the block that exist.
  HAYSTACK_HD void add(const RareBlock& symbols, std::uint64_t sampled, std::uint64_t rows) {
    for (unsigned base = 0; base < 4; ++base)
      column[base] += popcount(symbols.rows_of(base) & rows);
    column[samples] += popcount(sampled);
    if (symbols.rare == 0) return;
    for (unsigned nibble = 4; nibble < symbol_count; ++nibble) {
      column[nibble] += popcount(symbols.rows_of(nibble));
    }
    ++column[rare_blocks];
  }
};

struct RawBlocks {
  RankBlock* blocks;
  const std::uint64_t* fourth_plane;
  std::uint64_t rows;

  /// Calls `visit(block number, symbols, tally so far)` along a superblock and returns its tally.
  template <class Visitor>
  HAYSTACK_HD Tally walk(std::uint64_t superblock, Visitor visit) const {
    constexpr std::uint64_t blocks_each = superblock_rows / block_rows;
    const std::uint64_t last = rows / block_rows;
    Tally tally{};
    for (std::uint64_t b = superblock * blocks_each; b <= last && b / blocks_each == superblock;
         ++b) {
      const RankBlock block = blocks[b];
      const RareBlock symbols{{block.low, block.high, block.counts, fourth_plane[b]},
                              block.counts | fourth_plane[b],
                              {}};
      visit(b, symbols, tally);
      tally.add(symbols, block.sampled,
                b == last ? low_bits(rows % block_rows) : ~std::uint64_t{0});
    }
    return tally;
  }
};

/// Turns each superblock's tally into that of all before it, and returns the total.
template <class Executor>
Tally accumulate_tallies(Executor& executor, Tally* tallies, std::uint64_t count) {
  Tally total{};
  for (unsigned c = 0; c < Tally::columns; ++c) {
    total.column[c] = executor.template scan<std::uint64_t>(
        count, [=] HAYSTACK_HD(std::uint64_t s) { return tallies[s].column[c]; },
        [=] HAYSTACK_HD(std::uint64_t s, std::uint64_t before, std::uint64_t) {
          tallies[s].column[c] = before;
        });
  }
  return total;
}

template <class Executor>
void count_transform(Executor& executor, const RawTransform& raw, unsigned transform,
                     IndexArrays& index) {
  IndexShape& shape = index.shape;
  const RawBlocks raw_blocks{raw.blocks.data, raw.fourth_plane.data, shape.rows()};
  // One more than there are, to hold the totals.
  const std::uint64_t count = shape.superblocks() + 1;
  const auto tally_buffer = executor.template allocate<Tally>(count);
  Tally* const tallies = tally_buffer.data;
  executor.for_each(
      count,
      [=] HAYSTACK_HD(std::uint64_t s) {
        tallies[s] = raw_blocks.walk(s, [](std::uint64_t, const RareBlock&, const Tally&) {});
      },
      8);
  const Tally total = accumulate_tallies(executor, tallies, count);

  Tally first_rows{};
  std::uint64_t row = 0;
  for (Symbol code = 0; code < symbol_count; ++code) {
    const std::uint64_t occurrences = total.column[to_nibble(code)];
    first_rows.column[to_nibble(code)] = std::exchange(row, row + occurrences);
    if (transform == 0 && occurrences != 0) shape.symbols_present |= 1U << code;
  }
  shape.transforms.at(transform) = {total.column[Tally::rare_blocks],
                                    executor.read(raw.whole_text_row.data)};

  const auto keep = [&](Section section, const auto& buffer) {
    index.set(section, buffer, transform);
    return buffer.data;
  };
  keep(Section::blocks, raw.blocks);
  keep(Section::samples, raw.samples);
  std::uint64_t* const base_rows =
      keep(Section::base_rows, executor.template allocate<std::uint64_t>(4 * (count - 1)));
  BlockLinks* const links =
      keep(Section::links, executor.template allocate<BlockLinks>(shape.blocks()));
  Superblock* const superblocks =
      keep(Section::superblocks, executor.template allocate<Superblock>(count));
  RareBlock* const rare_blocks =
      keep(Section::rare_blocks,
           executor.template allocate<RareBlock>(total.column[Tally::rare_blocks]));

  const auto write_superblock = [=] HAYSTACK_HD(std::uint64_t s) {
    const std::uint64_t* const before = tallies[s].column;
    for (unsigned nibble = 0; nibble < symbol_count; ++nibble) {
      const std::uint64_t first_row = first_rows.column[nibble] + before[nibble];
      if (nibble >= 4) superblocks[s].rare_rows[nibble - 4] = first_row;
      if (nibble < 4 && s + 1 < count) base_rows[4 * s + nibble] = first_row;
    }
    superblocks[s].samples = before[Tally::samples];
    superblocks[s].rare_blocks = before[Tally::rare_blocks];
    raw_blocks.walk(s, [=](std::uint64_t b, RareBlock symbols, const Tally& tally) {
      RankBlock& block = raw_blocks.blocks[b];
      block.low &= ~symbols.rare;
      block.high &= ~symbols.rare;
      block.counts = symbols.rare != 0 ? RankBlock::has_rare_flag : 0;
      for (unsigned base = 0; base < 4; ++base) block.counts |= tally.column[base] << 16 * base;
      links[b] = {static_cast<std::uint16_t>(tally.column[Tally::samples]),
                  static_cast<std::uint16_t>(tally.column[Tally::rare_blocks])};
      if (symbols.rare == 0) return;
      for (unsigned r = 0; r < rare_symbol_count; ++r) {
        symbols.before[r] = static_cast<std::uint16_t>(tally.column[4 + r]);
      }
      rare_blocks[before[Tally::rare_blocks] + tally.column[Tally::rare_blocks]] = symbols;
    });
  };
  executor.for_each(count, write_superblock, 8);
}

}  // namespace haystack::detail
