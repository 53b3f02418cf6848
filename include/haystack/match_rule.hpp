#pragma once

#include <array>
#include <cstdint>
#include <haystack/core/alphabet.hpp>
#include <haystack/export.hpp>
#include <string_view>

namespace haystack {

/// Which reference symbols each query symbol matches. On the reverse strand the same table applies
/// to the reference's reverse complement. The separator never matches.
class HAYSTACK_API MatchRule {
 public:
  /// The same as `exact`.
  MatchRule();

  /// A, C, G and T match themselves; ambiguity codes match nothing, on either side.
  static MatchRule exact();
  /// A query symbol matches each base that it stands for; reference ambiguity matches nothing.
  static MatchRule degenerate();
  /// Two symbols match if they share a base, so a reference N matches anything.
  static MatchRule iupac();
  /// One of the three above, by its name. Throws ArgumentError for any other.
  static MatchRule named(std::string_view name);

  /// A copy in which `query` matches exactly the letters of `reference`: bisulfite reads use
  /// `MatchRule::exact().with('T', "CT")`. Throws ArgumentError for a letter that is no symbol.
  [[nodiscard]] MatchRule with(char query, std::string_view reference) const;

  bool matches(Symbol query, Symbol reference) const {
    return (table_.at(query) >> reference & 1) != 0;
  }

  bool operator==(const MatchRule&) const = default;

 private:
  std::array<std::uint16_t, detail::symbol_count> table_{};
};

}  // namespace haystack
