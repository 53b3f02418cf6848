// A reference, a batch and a search drawn from one seed, with the oracle's answers.
#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "support/harness.hpp"

namespace test {

enum class Search : std::uint8_t { count, locate, smem, mem };
inline constexpr std::array all_searches{Search::count, Search::locate, Search::smem, Search::mem};

/// Any search with its options, in terms that both the library and the oracle can be given.
struct Question {
  Search search = Search::locate;
  std::string rule_name = "exact";
  std::vector<std::pair<char, std::string>> rule_changes{};
  unsigned mismatches = 0;
  std::uint64_t min_length = 1, min_occurrences = 1, max_hits = haystack::all_hits;

  haystack::MatchRule rule() const;
  haystack::CountOptions count() const { return {rule(), mismatches}; }
  haystack::LocateOptions locate() const { return {rule(), mismatches, max_hits}; }
  haystack::SmemOptions smem() const { return {rule(), min_length, min_occurrences, max_hits}; }
  haystack::MemOptions mem() const { return {rule(), min_length, max_hits}; }
};

/// A count is given as the whole query's interval, without hits.
Answers answers_of(const std::vector<std::uint64_t>& counts, const Batch& batch);
Answers ask(const haystack::Searcher& searcher, const Batch& batch, const Question& question);
Answers ask_in_pages(const haystack::Searcher& searcher, const Batch& batch,
                     const Question& question);

struct Scenario {
  std::uint64_t seed = 0;
  Strings genome{};
  haystack::BuildOptions options{};
  Strings queries{};
  Question question{};
  Answers expected{};

  /// Asks the oracle for `expected`.
  void solve();
  /// Requires the expected answers; under a cap, a sorted subset of the right size for the hits.
  void check(const Answers& answers) const;
  std::uint64_t total_count() const;
};

std::ostream& operator<<(std::ostream& out, const Scenario& scenario);

/// A small reference and short queries, with matches everywhere.
Scenario dense_scenario(std::uint64_t seed, Search search);
/// Reads of up to 300 bases, with long matches of which most are unique.
Scenario read_scenario(std::uint64_t seed, Search search);
/// One of the two, for any search that has hits.
Scenario any_scenario(std::uint64_t seed);

haystack::BuildOptions random_options(Random& random);
/// Ceilings from 1 up, but high enough that the scenario is cut into few enough parts to be quick.
Tuning random_tuning(Random& random, const Scenario& scenario);
std::string describe(const Tuning& tuning);

}  // namespace test
