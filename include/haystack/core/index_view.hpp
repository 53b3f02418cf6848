// The index as a value for the caller's own searches. This header and those it includes need only
// C++17, and nothing to link.
#pragma once

#include <cstdint>
#include <haystack/core/alphabet.hpp>
#include <haystack/core/fan.hpp>
#include <haystack/core/hit.hpp>
#include <haystack/core/index_parts.hpp>
#include <haystack/core/row_walk.hpp>

namespace haystack {

/// The state of a bidirectional search: a string and the places where it occurs.
class Cursor {
 public:
  Cursor() = default;

  /// The number of hits. For the empty string this is the number of rows.
  HAYSTACK_HD std::uint64_t count() const { return rows_.count; }
  HAYSTACK_HD std::uint64_t length() const { return length_; }
  /// The first of the string's `count` rows.
  HAYSTACK_HD std::uint64_t first_row() const { return rows_.row; }

 private:
  friend class IndexView;

  HAYSTACK_HD Cursor(const detail::RowPair& rows, std::uint64_t length)
      : rows_(rows), length_(length) {}

  detail::RowPair rows_{};
  std::uint64_t length_ = 0;
};

/// A string extended by A, C, G and T, in that order.
struct BaseExtensions {
  Cursor by_base[4];
};

/// A trivially copyable view of an index; it owns nothing and is valid while its owner lives.
/// `Index::view` gives one for host code and `DeviceIndex::view` one for kernels. Any number
/// of threads may use it. Arguments are not checked: each call states the range it needs.
class IndexView {
 public:
  IndexView() = default;
  HAYSTACK_HD explicit IndexView(const detail::IndexParts& parts) : parts_(parts) {}

  HAYSTACK_HD std::uint32_t sequence_count() const {
    return static_cast<std::uint32_t>(parts_.sequence_count);
  }

  /// `sequence` is below `sequence_count`.
  HAYSTACK_HD std::uint64_t sequence_length(std::uint32_t sequence) const {
    return parts_.sequence_starts[sequence + 1] - parts_.sequence_starts[sequence] - 1;
  }

  /// A symbol of the forward strand; `position` is below `sequence_length`.
  HAYSTACK_HD Symbol symbol_at(std::uint32_t sequence, std::uint64_t position) const {
    return parts_.text.at(static_cast<std::int64_t>(parts_.sequence_starts[sequence] + position));
  }

  /// The length of the BWT: one row per base and per sequence, on each indexed strand.
  HAYSTACK_HD std::uint64_t rows() const { return bwt().rows; }

  /// The BWT's symbol at `row`, which is below `rows`.
  HAYSTACK_HD Symbol bwt_at(std::uint64_t row) const {
    return bwt().symbol_at(bwt().block_of(row), row);
  }

  /// The occurrences of `code` in the BWT before `row`, which is at most `rows`.
  HAYSTACK_HD std::uint64_t rank(std::uint64_t row, Symbol code) const {
    return bwt().lf(row, code) - bwt().lf(0, code);
  }

  /// The row of the suffix that starts one place earlier, cyclically; `row` is below `rows`.
  HAYSTACK_HD std::uint64_t lf(std::uint64_t row) const {
    return row == bwt().whole_text_row ? 0 : bwt().previous_row(bwt().block_of(row), row);
  }

  /// The empty string.
  HAYSTACK_HD Cursor cursor() const { return {{0, 0, rows()}, 0}; }

  /// Extension is literal: `symbol::N` finds the reference's N. The separator finds nothing.
  HAYSTACK_HD Cursor extend_left(const Cursor& cursor, Symbol code) const {
    if (code == symbol::separator) return {{}, cursor.length_ + 1};
    return {left_fan(cursor).prepend(code), cursor.length_ + 1};
  }

  HAYSTACK_HD Cursor extend_right(const Cursor& cursor, Symbol code) const {
    if (code == symbol::separator) return {{}, cursor.length_ + 1};
    return {right_fan(cursor).prepend(complement(code)).flipped(), cursor.length_ + 1};
  }

  /// All four bases for the memory reads of one.
  HAYSTACK_HD BaseExtensions extend_left(const Cursor& cursor) const {
    const detail::Fan fan = left_fan(cursor);
    BaseExtensions all;
    for (Symbol code = symbol::A; code <= symbol::T; ++code) {
      all.by_base[code - symbol::A] = {fan.prepend(code), cursor.length_ + 1};
    }
    return all;
  }

  HAYSTACK_HD BaseExtensions extend_right(const Cursor& cursor) const {
    const detail::Fan fan = right_fan(cursor);
    BaseExtensions all;
    for (Symbol code = symbol::A; code <= symbol::T; ++code) {
      all.by_base[code - symbol::A] = {fan.prepend(complement(code)).flipped(), cursor.length_ + 1};
    }
    return all;
  }

  /// Hit number `i`, below `count`, of a string that is not empty. Hits come in row order.
  HAYSTACK_HD Hit locate(const Cursor& cursor, std::uint64_t i) const {
    return locate_row(cursor.first_row() + i, cursor.length_);
  }

  /// The hit of the first `length` symbols of a row's suffix, which hold no separator.
  HAYSTACK_HD Hit locate_row(std::uint64_t row, std::uint64_t length) const {
    detail::RowWalk walk{};
    walk.start(bwt(), row);
    while (walk.step(bwt())) {
    }
    return parts_.hit_at(parts_.place(walk.position(), length, false), 0);
  }

 private:
  HAYSTACK_HD const detail::Bwt& bwt() const { return parts_.bwt[0]; }
  HAYSTACK_HD detail::Fan left_fan(const Cursor& cursor) const { return {bwt(), cursor.rows_}; }
  HAYSTACK_HD detail::Fan right_fan(const Cursor& cursor) const {
    return {parts_.bwt[1], cursor.rows_.flipped()};
  }

  detail::IndexParts parts_{};
};

}  // namespace haystack
