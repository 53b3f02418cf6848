// Checks an index against its own text, with nothing of the builder's.
//
// If all counts agree with the symbols, LF is a permutation of the rows. If walking it from the
// end of the text then spells the text, it has met every row once, so the symbols are the text's
// transform; and it has seen whether each row is sampled as it should be.
#pragma once

#include <cstdint>
#include <haystack/errors.hpp>
#include <string>
#include <vector>

#include "index/arrays.hpp"
#include "index/sample_walk.hpp"
#include "parallel/atomics.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

/// Recounts one superblock, and compares with what is stored in it and at the start of the next.
class SuperblockCheck {
 public:
  HAYSTACK_HD SuperblockCheck(const Bwt& bwt, std::uint64_t rare_blocks, std::uint64_t number)
      : bwt_(bwt), all_rare_blocks_(rare_blocks), number_(number) {}

  /// The last superblock has no successor for its bases, so `base_ends` gets their totals.
  HAYSTACK_HD bool passes(std::uint64_t* base_ends) {
    const std::uint64_t first = number_ * superblock_rows, end = first + superblock_rows;
    for (std::uint64_t row = first; row < end && row <= bwt_.rows; row += block_rows) {
      if (!add_block(row)) return false;
    }
    const Superblock &own = bwt_.superblocks[number_], &next = bwt_.superblocks[number_ + 1];
    bool agrees = next.samples == own.samples + samples_ &&
                  next.rare_blocks == own.rare_blocks + rare_blocks_;
    for (unsigned r = 0; r < rare_symbol_count; ++r) {
      agrees = agrees && next.rare_rows[r] == own.rare_rows[r] + seen_[4 + r];
    }
    for (unsigned base = 0; base < 4; ++base) {
      const std::uint64_t total = bwt_.base_rows[4 * number_ + base] + seen_[base];
      if (end > bwt_.rows) base_ends[base] = total;
      agrees = agrees && (end > bwt_.rows || bwt_.base_rows[4 * number_ + 4 + base] == total);
    }
    return agrees;
  }

 private:
  HAYSTACK_HD bool add_block(std::uint64_t row) {
    const RankBlock block = bwt_.blocks[row / block_rows];
    const BlockLinks links = bwt_.links[row / block_rows];
    const std::uint64_t rows =
        bwt_.rows - row < block_rows ? low_bits(bwt_.rows % block_rows) : ~std::uint64_t{0};
    if (links.samples != samples_ || links.rare_blocks != rare_blocks_) return false;
    std::uint64_t rare = 0, counts = block.has_rare() ? RankBlock::has_rare_flag : 0;
    if (block.has_rare() && !add_rare_block(block, bwt_.rare_index(row), rare)) return false;
    for (unsigned base = 0; base < 4; ++base) {
      counts |= std::uint64_t{seen_[base]} << 16 * base;
      seen_[base] += popcount(block.rows_of(base) & rows & ~rare);
    }
    samples_ += popcount(block.sampled);
    return counts == block.counts && ((block.low | block.high | block.sampled | rare) & ~rows) == 0;
  }

  HAYSTACK_HD bool add_rare_block(const RankBlock& block, std::uint64_t index,
                                  std::uint64_t& rare) {
    if (index >= all_rare_blocks_) return false;
    const RareBlock& symbols = bwt_.rare_blocks[index];
    rare = symbols.plane[2] | symbols.plane[3];
    ++rare_blocks_;
    for (unsigned r = 0; r < rare_symbol_count; ++r) {
      if (symbols.before[r] != seen_[4 + r]) return false;
      seen_[4 + r] += popcount(symbols.rows_of(4 + r));
    }
    return symbols.rare == rare && block.low == (symbols.plane[0] & ~rare) &&
           block.high == (symbols.plane[1] & ~rare);
  }

  const Bwt& bwt_;
  std::uint64_t all_rare_blocks_, number_;
  std::uint32_t seen_[symbol_count]{}, samples_ = 0, rare_blocks_ = 0;
};

struct CheckRow {
  static constexpr bool needs_both_ends = true;

  Bwt bwt;
  PackedText text;
  std::uint64_t strand_length;
  std::uint64_t* first_fault;

  HAYSTACK_HD static void prefetch_row(std::uint64_t /*row*/) {}

  HAYSTACK_HD bool operator()(const RankBlock& block, std::uint64_t row,
                              std::uint64_t position) const {
    const bool sound = position < bwt.rows && (row == bwt.whole_text_row) == (position == 0) &&
                       bwt.symbol_at(block, row) == symbol_before(position) &&
                       is_sampled_rightly(block, row, position);
    if (!sound) atomic_min(first_fault, row);
    return sound;
  }

 private:
  HAYSTACK_HD Symbol symbol_before(std::uint64_t position) const {
    if (position == 0) return symbol::separator;
    const auto at = static_cast<std::int64_t>(bwt.text_start + position - 1);
    const auto half = static_cast<std::int64_t>(strand_length);
    return at < half ? text.at(at) : complement(text.at(2 * half - 2 - at));
  }

  HAYSTACK_HD bool is_sampled_rightly(const RankBlock& block, std::uint64_t row,
                                      std::uint64_t position) const {
    const unsigned within = row % block_rows;
    if ((block.sampled >> within & 1) == 0) return position % bwt.sa_rate != 0;
    const std::uint64_t sample =
        bwt.samples_before_block(row) + popcount(block.sampled & low_bits(within));
    return bwt.samples[sample] * bwt.sa_rate == position;
  }
};

[[noreturn]] inline void refuse_index(const std::string& fault) {
  throw IndexFormatError("the index is damaged: " + fault);
}

/// Each symbol's rows must start where those of the one before end.
inline void check_totals(Workspace& workspace, const IndexShape& shape, unsigned transform,
                         const Bwt& bwt, const std::uint64_t* base_ends) {
  const Superblock first = workspace.read(bwt.superblocks);
  const Superblock last = workspace.read(bwt.superblocks + shape.superblocks());
  std::uint64_t row = 0;
  unsigned present = 0;
  for (Symbol code = 0; code < symbol_count; ++code) {
    const unsigned nibble = to_nibble(code);
    const std::uint64_t begin =
        is_base(code) ? workspace.read(bwt.base_rows + nibble) : first.rare_rows[nibble - 4];
    if (begin != row) refuse_index("the totals of its symbols do not add up");
    row = is_base(code) ? workspace.read(base_ends + nibble) : last.rare_rows[nibble - 4];
    if (row != begin) present |= 1U << (transform == 0 ? code : complement(code));
  }
  const std::uint64_t separators = last.rare_rows[to_nibble(symbol::separator) - 4];
  if (present != shape.symbols_present || first.samples != 0 || first.rare_blocks != 0 ||
      last.samples != divide_up(bwt.rows, bwt.sa_rate) ||
      last.rare_blocks != shape.transforms.at(transform).rare_blocks ||
      separators != 2 * shape.sequence_count / shape.transform_count) {
    refuse_index("its totals differ from its header");
  }
}

template <class Executor>
void verify_index(Executor& executor, const IndexArrays& arrays,
                  const StageReport::Callback& on_progress) {
  const StageReport report(executor, on_progress, "verify");
  const IndexShape& shape = arrays.shape;
  const IndexParts index = arrays.parts();
  const auto words = executor.template scratch<std::uint64_t>(5);
  std::uint64_t *const fault = words.data, *const base_ends = words.data + 1;
  executor.fill(fault, 0xFF, sizeof(*fault));
  const auto require_none = [&](const std::string& what) {
    const std::uint64_t first = executor.read(fault);
    if (first != unlimited) refuse_index(what + " " + std::to_string(first));
  };

  executor.for_each(index.sequence_count, [=] HAYSTACK_HD(std::uint64_t s) {
    const auto last = static_cast<std::int64_t>(index.sequence_starts[s + 1] - 1);
    if (index.text.at(last) != symbol::separator) atomic_min(fault, s);
  });
  require_none("its text lacks the end of sequence");
  const std::uint64_t tail = 32 * (divide_up(index.strand_length, 32) + PackedText::margin_words);
  constexpr auto margin = static_cast<std::int64_t>(32 * PackedText::margin_words);
  executor.for_each(margin + tail - index.strand_length, [=] HAYSTACK_HD(std::uint64_t i) {
    const std::int64_t past = static_cast<std::int64_t>(i) - margin;
    const std::int64_t position =
        past < 0 ? past : past + static_cast<std::int64_t>(index.strand_length);
    if (index.text.at(position) != symbol::separator) atomic_min(fault, i);
  });
  require_none("the margin of its text is wrong at symbol");

  for (unsigned t = 0; t < shape.transform_count; ++t) {
    const Bwt bwt = index.bwt[t];
    const std::uint64_t rare_blocks = shape.transforms.at(t).rare_blocks;
    executor.for_each(
        shape.superblocks(),
        [=] HAYSTACK_HD(std::uint64_t s) {
          if (!SuperblockCheck(bwt, rare_blocks, s).passes(base_ends)) atomic_min(fault, s);
        },
        8);
    require_none("its counts are wrong in superblock");
    check_totals(executor, shape, t, bwt, base_ends);
    walk_samples(executor, bwt, CheckRow{bwt, index.text, index.strand_length, fault});
    require_none("it disagrees with its text at row");
    report.reach((t + 1.0) / shape.transform_count);
  }
}

}  // namespace haystack::detail
