// One Burrows-Wheeler transform with its rank structure and suffix-array samples. The arrays have
// the same layout in the file, on the host and on the device; docs/format.md describes it.
#pragma once

#include <cstdint>
#include <haystack/core/packed.hpp>

namespace haystack::detail {

inline constexpr unsigned block_rows = 64;
inline constexpr unsigned superblock_rows = 1U << 15;
inline constexpr unsigned rare_symbol_count = 12;  ///< The ambiguity codes and the separator.

/// 64 rows in one 32-byte sector. Rare symbols stand here as A, so only a rank of A ever has to
/// look further.
struct alignas(32) RankBlock {
  static constexpr std::uint64_t has_rare_flag = std::uint64_t{1} << 63;

  std::uint64_t low, high;  ///< The two planes of the bases.
  std::uint64_t sampled;    ///< Rows whose text position is stored.
  std::uint64_t counts;     ///< Per base, 16 bits apart: occurrences earlier in the superblock.

  HAYSTACK_HD bool has_rare() const { return (counts & has_rare_flag) != 0; }
  HAYSTACK_HD unsigned before(unsigned base) const { return counts >> (16 * base) & 0x7FFF; }
  HAYSTACK_HD std::uint64_t rows_of(unsigned base) const {
    return (low ^ ((base & 1) - std::uint64_t{1})) & (high ^ ((base >> 1) - std::uint64_t{1}));
  }
};

/// The whole symbols of a block that holds a rare one.
struct alignas(32) RareBlock {
  std::uint64_t plane[4];
  std::uint64_t rare;
  std::uint16_t before[rare_symbol_count];  ///< Occurrences earlier in the superblock.

  HAYSTACK_HD std::uint64_t rows_of(unsigned nibble) const {
    std::uint64_t rows = ~std::uint64_t{0};
    for (unsigned p = 0; p < 4; ++p) rows &= plane[p] ^ ((nibble >> p & 1) - std::uint64_t{1});
    return rows;
  }
};

/// How many samples and rare blocks precede a block within its superblock.
struct alignas(4) BlockLinks {
  std::uint16_t samples, rare_blocks;
};

/// A superblock's seldom-read totals. Those of the bases have a table of their own, small enough
/// to stay in cache.
struct Superblock {
  std::uint64_t rare_rows[rare_symbol_count];
  std::uint64_t samples, rare_blocks;
};

/// A half-open range of rows.
struct Rows {
  std::uint64_t begin, end;

  HAYSTACK_HD std::uint64_t size() const { return end - begin; }
};

/// The rows of every string of up to `depth` bases, shorter strings first.
struct KmerTable {
  static constexpr unsigned row_bits = 36;
  static constexpr std::uint64_t too_many = low_bits(64 - row_bits);

  const std::uint64_t* entries;
  unsigned depth;

  HAYSTACK_HD static constexpr std::uint64_t level_start(unsigned length) {
    return 0x5555555555555555 & low_bits(2 * length);
  }

  /// Bit t of `low` and `high` is the t-th base that a backward search reads.
  HAYSTACK_HD static std::uint64_t slot(std::uint32_t low, std::uint32_t high, unsigned length) {
    const std::uint32_t mask = (1U << length) - 1;
    return level_start(length) + ((high & mask) << length | (low & mask));
  }

  HAYSTACK_HD static std::uint64_t pack(Rows rows) {
    return lesser(rows.size(), std::uint64_t{too_many}) << row_bits | rows.begin;
  }

  /// False if the range was too long to store.
  HAYSTACK_HD bool read(std::uint64_t slot, Rows& rows) const {
    const std::uint64_t entry = read_once(entries + slot);
    rows.begin = entry & low_bits(row_bits);
    rows.end = rows.begin + (entry >> row_bits);
    return entry >> row_bits != too_many;
  }
};

/// No member of `Bwt`: a kernel that passed on its address would copy all of it to each stack.
HAYSTACK_HD HAYSTACK_COLD inline std::uint64_t lf_rare_in(const Superblock* superblock,
                                                          const BlockLinks* links,
                                                          const RankBlock* block,
                                                          const RareBlock* rare_blocks,
                                                          unsigned within, unsigned nibble) {
  const std::uint64_t index = superblock->rare_blocks + links->rare_blocks;
  // Past a superblock's last rare block, the next superblock has the totals.
  if (index == superblock[1].rare_blocks) return superblock[1].rare_rows[nibble - 4];
  const RareBlock& rare = rare_blocks[index];
  return superblock->rare_rows[nibble - 4] + rare.before[nibble - 4] +
         popcount(rare.rows_of(nibble) & low_bits(block->has_rare() ? within : 0));
}

struct Bwt {
  const RankBlock* blocks;
  const std::uint64_t* base_rows;  ///< Per superblock and base: `lf` at its first row.
  const BlockLinks* links;
  const Superblock* superblocks;
  const RareBlock* rare_blocks;
  PackedInts samples;  ///< Position / `sa_rate` of the sampled rows, in row order.
  std::uint64_t rows;
  std::uint64_t whole_text_row;  ///< The row of position 0, whose symbol is the final separator.
  std::uint64_t text_start;      ///< Where this transform's text starts in the two-strand text.
  std::uint32_t sa_rate;

  // Derived when memory and the amount of work allow; neither changes an answer.
  PackedInts suffix_array;
  KmerTable kmers;

  HAYSTACK_HD RankBlock block_of(std::uint64_t row) const {
    return read_once(blocks + row / block_rows);
  }

  HAYSTACK_HD void prefetch_rank(std::uint64_t row) const {
    prefetch(blocks + row / block_rows);
    prefetch(base_rows + row / superblock_rows * 4);
  }

  /// The rare block of `row`, or else the next one.
  HAYSTACK_HD std::uint64_t rare_index(std::uint64_t row) const {
    return superblocks[row / superblock_rows].rare_blocks + links[row / block_rows].rare_blocks;
  }

  /// `lf` for a base, numbered from 0, given the block of `row`.
  HAYSTACK_HD std::uint64_t lf_base(const RankBlock& block, std::uint64_t row,
                                    unsigned base) const {
    std::uint64_t earlier = block.rows_of(base) & low_bits(row % block_rows);
    if (block.has_rare() && base == 0) earlier &= ~rare_blocks[rare_index(row)].rare;
    return base_rows[row / superblock_rows * 4 + base] + (block.before(base) + popcount(earlier));
  }

  HAYSTACK_HD std::uint64_t lf_rare(std::uint64_t row, Symbol code) const {
    return lf_rare_in(superblocks + row / superblock_rows, links + row / block_rows,
                      blocks + row / block_rows, rare_blocks, row % block_rows, to_nibble(code));
  }

  /// The number of symbols less than `code`, plus the occurrences of `code` before `row`.
  HAYSTACK_HD std::uint64_t lf(std::uint64_t row, Symbol code) const {
    return is_base(code) ? lf_base(block_of(row), row, to_nibble(code)) : lf_rare(row, code);
  }

  /// The rows of a string, given those of the string without its first base.
  HAYSTACK_HD Rows prepend_base(Rows range, unsigned base) const {
    const RankBlock first = block_of(range.begin);
#ifdef __CUDA_ARCH__
    const bool one_block = range.begin / block_rows == range.end / block_rows;
    RankBlock last{};
    if (!one_block) last = block_of(range.end);
    if (one_block) last = first;
#else
    const RankBlock last = block_of(range.end);
#endif
    return {lf_base(first, range.begin, base), lf_base(last, range.end, base)};
  }

  HAYSTACK_HD Symbol symbol_at(const RankBlock& block, std::uint64_t row) const {
    const unsigned i = row % block_rows;
    unsigned nibble = (block.low >> i & 1) | (block.high >> i & 1) << 1;
    if (block.has_rare() && nibble == 0) {
      const RareBlock& rare = rare_blocks[rare_index(row)];
      for (unsigned p = 0; p < 4; ++p) nibble |= (rare.plane[p] >> i & 1) << p;
    }
    return from_nibble(nibble);
  }

  /// `lf` for the separator. Row 0 is the final separator alone, which `whole_text_row` reaches
  /// out of turn; this is the place among the others.
  HAYSTACK_HD std::uint64_t lf_separator(std::uint64_t row) const {
    return lf_rare(row, symbol::separator) + (row <= whole_text_row ? 1 : 0);
  }

  /// The row of the suffix that starts one place earlier; `row` is not `whole_text_row`.
  HAYSTACK_HD std::uint64_t previous_row(const RankBlock& block, std::uint64_t row) const {
    const Symbol code = symbol_at(block, row);
    if (is_base(code)) return lf_base(block, row, to_nibble(code));
    return code == symbol::separator ? lf_separator(row) : lf_rare(row, code);
  }

  /// The number of sampled rows before the block of `row`.
  HAYSTACK_HD std::uint64_t samples_before_block(std::uint64_t row) const {
    return superblocks[row / superblock_rows].samples + links[row / block_rows].samples;
  }
};

}  // namespace haystack::detail
