// Walks depth first through the strings of the reference that a query can match.
//
// A node stays on the stack only while the walk is in a child with at most half of its rows, so
// the stack never has more nodes than a row has bits, however long or ambiguous the query is.
#pragma once

#include <cstdint>

#include "search/input.hpp"

namespace haystack::detail {

/// What one step of a walker gave.
enum class Outcome : std::uint8_t { working, found, done };

class TreeWalk {
 public:
  TreeNode node;

  /// Starts at the root, meaning to skip to the end of the literal bases among the reading's first
  /// `limit`, as far as the k-mer table goes. The next call must be `land`.
  HAYSTACK_HD void start(const SearchInput& input, const Reading& reading, std::uint32_t limit,
                         std::uint64_t lane) {
    stack_ = input.stacks + lane * input.stack_height;
    height_ = 0;
    const Bases bases = reading.ahead(input.batch.symbols, 0);
    const unsigned literal =
        trailing_zeros(bases.outside(input.rule(reading.mirrored).literal_bases));
    const unsigned skip = lesser(lesser(input.index.bwt[0].kmers.depth, literal), limit);
    const Bases back = reading.reversed(skip).ahead(input.batch.symbols, 0);
    const RowPair slots{KmerTable::slot(bases.low, bases.high, skip),
                        KmerTable::slot(back.low, back.high, skip), 1};
    node = {reading.mirrored ? slots.flipped() : slots, skip, 0, 0};
    if (skip == 0) return;
    detail::prefetch(input.index.bwt[0].kmers.entries + node.rows.row);
    detail::prefetch(input.index.bwt[1].kmers.entries + node.rows.opposite_row);
  }

  HAYSTACK_HD bool landed() const { return node.untried != 0; }

  /// Stays at the root if the table lacks the string.
  HAYSTACK_HD void land(const SearchInput& input) {
    const Bwt* bwt = input.index.bwt;
    Rows rows{}, opposite{};
    const bool listed = node.depth != 0 && bwt[0].kmers.read(node.rows.row, rows) &&
                        bwt[1].kmers.read(node.rows.opposite_row, opposite) && rows.size() != 0;
    node.rows =
        listed ? RowPair{rows.begin, opposite.begin, rows.size()} : RowPair{0, 0, bwt->rows};
    node.depth = listed ? node.depth : 0;
    node.untried = all_symbols;
  }

  HAYSTACK_HD bool ended() const { return node.rows.count == 0; }

  /// Moves to the node's next child by one of `symbols`, and returns that symbol as a set.
  /// If there is none, it backtracks and returns the empty set.
  HAYSTACK_HD unsigned descend(const SearchInput& input, bool mirrored, unsigned symbols) {
    const Fan fan(input.bwt(mirrored), mirrored ? node.rows.flipped() : node.rows);
    const unsigned children = fan.occurring(symbols & node.untried & input.rule(mirrored).present);
    if (children == 0) {
      backtrack();
      return 0;
    }
    auto code = static_cast<Symbol>(trailing_zeros(children));
    if (const unsigned others = children & (children - 1); others != 0) {
      if (2 * fan.count(code) > node.rows.count) code = static_cast<Symbol>(trailing_zeros(others));
      node.untried = static_cast<std::uint16_t>(children & ~(1U << code));
      stack_[height_++] = node;
    }
    const RowPair child = fan.prepend(code);
    node = {mirrored ? child.flipped() : child, node.depth + 1, all_symbols, node.tag};
    return 1U << code;
  }

  HAYSTACK_HD void backtrack() {
    if (height_ == 0) {
      node.rows.count = 0;
    } else {
      node = stack_[--height_];
    }
  }

  HAYSTACK_HD std::uint64_t first_row(bool mirrored) const {
    return mirrored ? node.rows.opposite_row : node.rows.row;
  }

  HAYSTACK_HD void prefetch(const SearchInput& input, bool mirrored) const {
    input.bwt(mirrored).prefetch_rank(first_row(mirrored));
    input.bwt(mirrored).prefetch_rank(first_row(mirrored) + node.rows.count);
  }

 private:
  static constexpr std::uint16_t all_symbols = 0xFFFF;

  TreeNode* stack_;
  std::uint32_t height_;
};

}  // namespace haystack::detail
