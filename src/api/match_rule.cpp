#include <haystack/errors.hpp>
#include <haystack/match_rule.hpp>
#include <string>

namespace haystack {
namespace {

/// A bit for each of A, C, G and T that a symbol stands for.
constexpr unsigned bases_of(Symbol code) { return detail::nibble_at(0x7BDE3C96A5F84210, code); }

Symbol checked_symbol(char letter) {
  const Symbol code = encode(letter);
  if (code != symbol::separator) return code;
  throw ArgumentError("a match rule cannot use the character with code " +
                      std::to_string(static_cast<unsigned char>(letter)) +
                      ", which is no DNA symbol");
}

}  // namespace

MatchRule::MatchRule() {
  for (Symbol base = symbol::A; base <= symbol::T; ++base) table_.at(base) = 1U << base;
}

MatchRule MatchRule::exact() { return {}; }

MatchRule MatchRule::degenerate() {
  MatchRule rule;
  for (Symbol query = 0; query < detail::symbol_count; ++query) {
    rule.table_.at(query) = bases_of(query) << symbol::A;
  }
  return rule;
}

MatchRule MatchRule::iupac() {
  MatchRule rule;
  for (Symbol query = 0; query < detail::symbol_count; ++query) {
    for (Symbol reference = 0; reference < detail::symbol_count; ++reference) {
      if ((bases_of(query) & bases_of(reference)) != 0) rule.table_.at(query) |= 1U << reference;
    }
  }
  return rule;
}

MatchRule MatchRule::named(std::string_view name) {
  if (name == "exact") return exact();
  if (name == "degenerate") return degenerate();
  if (name == "iupac") return iupac();
  throw ArgumentError("a match rule is exact, degenerate or iupac, not '" + std::string(name) +
                      "'");
}

MatchRule MatchRule::with(char query, std::string_view reference) const {
  MatchRule rule = *this;
  std::uint16_t& matching = rule.table_.at(checked_symbol(query));
  matching = 0;
  for (const char letter : reference) matching |= 1U << checked_symbol(letter);
  return rule;
}

}  // namespace haystack
