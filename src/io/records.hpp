#pragma once

#include <cstdint>
#include <haystack/queries.hpp>
#include <span>
#include <string_view>

#include "io/growing_array.hpp"

namespace haystack::detail {

/// Named sequences as flat arrays. A record runs up to the start of the next, so the last one is
/// open: more of its name or letters may come. The end of a file is marked by an empty record.
struct Records {
  GrowingArray<char> names, letters;
  GrowingArray<std::uint64_t> name_starts, letter_starts, lines;

  /// The number of complete records, and so the number of the open one.
  std::uint64_t size() const { return lines.size() == 0 ? 0 : lines.size() - 1; }

  /// A record without a name is named by its letters.
  std::string_view name(std::uint64_t i) const {
    const std::string_view own = part(names, name_starts, i);
    return own.empty() ? sequence(i) : own;
  }
  std::string_view sequence(std::uint64_t i) const { return part(letters, letter_starts, i); }

  /// The complete records.
  QueryView view() const { return {letters.data(), letter_starts.data(), size()}; }

  void start(std::uint64_t line) {
    name_starts.push_back(names.size());
    letter_starts.push_back(letters.size());
    lines.push_back(line);
  }

  void clear();

  /// Makes this hold only what `other` has from record `first` on. The two may be the same.
  void assign_tail(const Records& other, std::uint64_t first);

  /// Keeps the complete records `first`, `first + step` and so on, and no open one.
  void keep_every(std::uint64_t first, std::uint64_t step);

  /// The records of a later stretch of the file, and the number of lines before that.
  struct Piece {
    const Records* records;
    std::uint64_t lines_before;
  };
  void append(std::span<const Piece> pieces, unsigned threads);

 private:
  static std::string_view part(const GrowingArray<char>& bytes,
                               const GrowingArray<std::uint64_t>& starts, std::uint64_t i) {
    const std::uint64_t end = i + 1 < starts.size() ? starts[i + 1] : bytes.size();
    return {bytes.data() + starts[i], end - starts[i]};
  }
};

}  // namespace haystack::detail
