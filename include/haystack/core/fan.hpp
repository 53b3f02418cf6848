// One step of a bidirectional search.
#pragma once

#include <cstdint>
#include <haystack/core/bwt.hpp>

namespace haystack::detail {

/// A string's rows in one transform, and those of its reverse complement in the opposite one.
struct RowPair {
  std::uint64_t row, opposite_row, count;

  /// The same for the reverse complement. Appending to a string is prepending to that.
  HAYSTACK_HD RowPair flipped() const { return {opposite_row, row, count}; }
};

/// Everything that can be prepended to a string, from one round of reads.
class Fan {
 public:
  HAYSTACK_HD Fan(const Bwt& bwt, const RowPair& parent)
      : bwt_(bwt), parent_(parent), rare_count_(parent.count) {
    const std::uint64_t end = parent.row + parent.count;
    const RankBlock first = bwt.block_of(parent.row);
    const RankBlock last = bwt.block_of(end);
    for (unsigned base = 0; base < 4; ++base) {
      rows_[base] = bwt.lf_base(first, parent.row, base);
      counts_[base] = bwt.lf_base(last, end, base) - rows_[base];
      rare_count_ -= counts_[base];
    }
  }

  /// Those of `symbols`, a bit per code, that precede the string somewhere.
  HAYSTACK_HD unsigned occurring(unsigned symbols) const {
    unsigned found = 0;
    for (unsigned base = 0; base < 4; ++base) found |= counts_[base] != 0 ? 2U << base : 0;
    if (rare_count_ != 0) {
      for (unsigned rare = symbols & ~0x1EU; rare != 0; rare &= rare - 1) {
        const auto code = static_cast<Symbol>(trailing_zeros(rare));
        found |= count_rare(code) != 0 ? 1U << code : 0;
      }
    }
    return found & symbols;
  }

  HAYSTACK_HD std::uint64_t count(Symbol code) const {
    return is_base(code) ? of_base(counts_, code) : count_rare(code);
  }

  /// For the separator, only `opposite_row` and `count` are meaningful.
  HAYSTACK_HD RowPair prepend(Symbol code) const {
    // The opposite rows are ordered by the complement of the prepended symbol.
    std::uint64_t opposite = parent_.opposite_row;
    if (is_base(code)) {
      if (rare_count_ != 0) opposite += count_rare(symbol::separator);
      for (unsigned base = 1; base < 4; ++base) opposite += base >= code ? counts_[base] : 0;
      return {of_base(rows_, code), opposite, of_base(counts_, code)};
    }
    if (code != symbol::separator) {
      opposite += parent_.count;
      for (Symbol later = complement(code); later < symbol_count; ++later) {
        opposite -= count_rare(complement(later));
      }
    }
    return {bwt_.lf_rare(parent_.row, code), opposite, count_rare(code)};
  }

 private:
  /// Selects rather than indexes, which keeps the arrays in a GPU's registers.
  HAYSTACK_HD static std::uint64_t of_base(const std::uint64_t (&values)[4], Symbol code) {
    const std::uint64_t a_or_c = code == symbol::A ? values[0] : values[1];
    const std::uint64_t g_or_t = code == symbol::G ? values[2] : values[3];
    return code <= symbol::C ? a_or_c : g_or_t;
  }

  HAYSTACK_HD std::uint64_t count_rare(Symbol code) const {
    return bwt_.lf_rare(parent_.row + parent_.count, code) - bwt_.lf_rare(parent_.row, code);
  }

  const Bwt& bwt_;
  RowPair parent_;
  std::uint64_t rare_count_;
  std::uint64_t rows_[4]{}, counts_[4]{};
};

}  // namespace haystack::detail
