// The right answers, from their definitions and by brute force. Nothing here includes the library.
#pragma once

#include <array>
#include <bitset>
#include <compare>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace oracle {

/// All texts here are in upper case, and their letters sort in this order, after `$`.
inline constexpr std::string_view letters = "ACGTNRYSWKMBDHV";

class Rule {
 public:
  /// "exact", "degenerate", "iupac", or "literal", under which each letter matches itself.
  explicit Rule(std::string_view name);

  void set(char query, std::string_view reference);
  bool matches(char query, char reference) const { return table_[query][reference]; }

 private:
  std::array<std::bitset<128>, 128> table_{};
};

struct Hit {
  std::uint64_t sequence, start;
  char strand;
  unsigned mismatches;

  auto operator<=>(const Hit&) const = default;
};

struct Interval {
  std::uint64_t start, end, count;
  std::vector<Hit> hits;

  bool operator==(const Interval&) const = default;
};

using Answer = std::vector<Interval>;

std::ostream& operator<<(std::ostream& out, const Hit& hit);
std::ostream& operator<<(std::ostream& out, const Interval& interval);

class Genome {
 public:
  Genome(const std::vector<std::string>& sequences, bool forward_only);

  /// Each sequence and then, from the last, each reverse complement, all followed by `$`.
  const std::string& text() const { return text_; }
  Hit hit_at(std::size_t position, std::size_t length, unsigned mismatches = 0) const;

  Interval locate(std::string_view query, const Rule& rule, unsigned mismatches = 0) const;
  Answer smem(std::string_view query, const Rule& rule, std::size_t min_length,
              std::size_t min_occurrences) const;
  Answer mem(std::string_view query, const Rule& rule, std::size_t min_length) const;

 private:
  struct Strand {
    std::size_t sequence, begin, end;
    char sign;
  };

  void append(const std::string& strand, std::size_t sequence, char sign);
  /// Turns the lengths of the matches at each text position into those with `letter` in front.
  void prepend(char letter, const Rule& rule, std::vector<std::size_t>& lengths) const;

  std::string text_;
  std::vector<Strand> strands_;
  std::vector<std::size_t> strand_at_;
};

std::string reverse_complement(std::string_view text);

/// Each letter's place in the order, with `$` as 0.
std::vector<std::uint8_t> codes_of(std::string_view text);

/// By prefix doubling. A suffix sorts before the longer ones that start with it.
std::vector<std::uint64_t> suffix_array(std::string_view text);

/// The letter before each suffix, cyclically.
std::string bwt(std::string_view text, const std::vector<std::uint64_t>& suffixes);

}  // namespace oracle
