// A match rule as the searches use it: for one index, and for each direction of reading.
#pragma once

#include <cstdint>
#include <haystack/core/alphabet.hpp>
#include <haystack/match_rule.hpp>

namespace haystack::detail {

/// Sets of symbols have a bit per code. They are complemented for a mirrored reading.
struct RuleTable {
  std::uint16_t present;                 ///< In the transform; the separator too.
  std::uint16_t matching[symbol_count];  ///< Those of them that a query symbol matches.
  std::uint8_t reflexive_bases;          ///< A bit per base that matches itself.
  std::uint8_t literal_bases;            ///< The same, if it matches nothing else.
};

inline RuleTable tabulate(const MatchRule& rule, unsigned symbols_present, bool mirrored) {
  const auto as_read = [=](Symbol code) { return mirrored ? complement(code) : code; };
  RuleTable table{};
  for (Symbol reference = 0; reference < symbol_count; ++reference) {
    // Counting absent bases in keeps the exact rule literal on every index.
    if ((symbols_present >> reference & 1) == 0 && !is_base(reference)) continue;
    table.present |= 1U << as_read(reference);
    for (Symbol query = 0; query < symbol_count; ++query) {
      if (rule.matches(query, reference)) table.matching[query] |= 1U << as_read(reference);
    }
  }
  for (Symbol base = symbol::A; base <= symbol::T; ++base) {
    const unsigned itself = 1U << as_read(base);
    if ((table.matching[base] & itself) != 0) table.reflexive_bases |= itself >> symbol::A;
    if (table.matching[base] == itself) table.literal_bases |= itself >> symbol::A;
  }
  return table;
}

/// Whether the rule, whatever its name, comes to the exact one for these queries.
inline bool acts_as_exact(const RuleTable& table, bool queries_have_ambiguity) {
  for (Symbol query = symbol::N; queries_have_ambiguity && query < symbol_count; ++query) {
    if (table.matching[query] != 0) return false;
  }
  return table.literal_bases == 0xF;
}

}  // namespace haystack::detail
