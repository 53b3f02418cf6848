#include "support/scenario.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace test {

using namespace haystack;

namespace {

std::uint64_t total_length(const Strings& strings) {
  std::uint64_t total = 0;
  for (const std::string& text : strings) total += text.size();
  return total;
}

Question random_question(Random& random, Search search) {
  Question question{search, random.pick({"exact", "exact", "degenerate", "iupac"})};
  if (random.one_in(8)) {
    question.rule_changes = {{'T', "CT"}};
  } else if (random.one_in(5)) {
    // Tables that are not symmetric, nor the same for a complement, with empty rows too.
    for (std::uint64_t changes = random.between(1, 6); changes > 0; --changes) {
      const std::string_view letters = random.one_in(2) ? "ACGT" : oracle::letters;
      const char query = random.text(1, letters)[0];
      question.rule_changes.emplace_back(query, random.text(random.below(4), letters));
    }
  }
  if (search == Search::count || search == Search::locate) {
    question.mismatches = random.pick({0, 0, 0, 1, 2, 3, 4});
  }
  if (search == Search::smem) question.min_occurrences = random.pick({1, 1, 1, 2, 3, 4});
  return question;
}

bool agrees(const oracle::Interval& got, const oracle::Interval& all, std::uint64_t max_hits) {
  return got.start == all.start && got.end == all.end && got.count == all.count &&
         got.hits.size() == std::min(all.count, max_hits) && std::ranges::is_sorted(got.hits) &&
         std::ranges::includes(all.hits, got.hits);
}

template <class Iterator>
std::string describe_at(Iterator interval, Iterator end) {
  return interval == end ? "no more intervals" : describe({*interval}).substr(0, 600);
}

}  // namespace

MatchRule Question::rule() const {
  MatchRule rule = MatchRule::named(rule_name);
  for (const auto& [query, reference] : rule_changes) rule = rule.with(query, reference);
  return rule;
}

Answers answers_of(const std::vector<std::uint64_t>& counts, const Batch& batch) {
  Answers answers;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    answers.push_back({{0, batch.offsets.at(i + 1) - batch.offsets[i], counts[i], {}}});
  }
  return answers;
}

Answers ask(const Searcher& searcher, const Batch& batch, const Question& question) {
  switch (question.search) {
    case Search::count:
      return answers_of(searcher.count(batch.view(), question.count()), batch);
    case Search::locate:
      return answers_of(searcher.locate(batch.view(), question.locate()));
    case Search::smem:
      return answers_of(searcher.smem(batch.view(), question.smem()));
    default:
      return answers_of(searcher.mem(batch.view(), question.mem()));
  }
}

Answers ask_in_pages(const Searcher& searcher, const Batch& batch, const Question& question) {
  if (question.search == Search::count) return ask(searcher, batch, question);
  Answers answers;
  const PageHandler join = [&](const Page& page) { join_page(page, answers); };
  if (question.search == Search::locate) searcher.locate(batch.view(), question.locate(), join);
  if (question.search == Search::smem) searcher.smem(batch.view(), question.smem(), join);
  if (question.search == Search::mem) searcher.mem(batch.view(), question.mem(), join);
  return answers;
}

void Scenario::solve() {
  const oracle::Genome text(genome, options.forward_only);
  oracle::Rule rule(question.rule_name);
  for (const auto& [query, reference] : question.rule_changes) rule.set(query, reference);
  expected.clear();
  for (const std::string& query : queries) {
    if (question.search == Search::smem) {
      expected.push_back(text.smem(query, rule, question.min_length, question.min_occurrences));
    } else if (question.search == Search::mem) {
      expected.push_back(text.mem(query, rule, question.min_length));
    } else {
      expected.push_back({text.locate(query, rule, question.mismatches)});
    }
  }
}

void Scenario::check(const Answers& answers) const {
  const std::uint64_t max_hits = question.search == Search::count ? 0 : question.max_hits;
  REQUIRE(answers.size() == expected.size());
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const auto [got, right] =
        std::mismatch(answers[i].begin(), answers[i].end(), expected[i].begin(), expected[i].end(),
                      [&](const auto& a, const auto& b) { return agrees(a, b, max_hits); });
    if (got == answers[i].end() && right == expected[i].end()) continue;
    FAIL("query ", i, " ", queries[i].substr(0, 600), "\n  got      ",
         describe_at(got, answers[i].end()), "\n  expected ",
         describe_at(right, expected[i].end()));
  }
}

std::uint64_t Scenario::total_count() const {
  std::uint64_t total = 0;
  for (const oracle::Answer& answer : expected) {
    for (const oracle::Interval& interval : answer) total += interval.count;
  }
  return total;
}

std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
  constexpr std::array names{"count", "locate", "smem", "mem"};
  const Question& question = scenario.question;
  out << "seed " << scenario.seed << ": " << names.at(static_cast<std::size_t>(question.search))
      << ", rule " << question.rule_name;
  for (const auto& [query, reference] : question.rule_changes)
    out << ' ' << query << '=' << reference;
  out << ", mismatches " << question.mismatches << ", min_length " << question.min_length
      << ", min_occurrences " << question.min_occurrences << ", max_hits " << question.max_hits
      << ", forward_only " << scenario.options.forward_only << ", sa_rate "
      << scenario.options.sa_rate << ", " << total_length(scenario.genome) << " bases ";
  return out << oracle::Genome(scenario.genome, true).text().substr(0, 400);
}

BuildOptions random_options(Random& random) {
  return {random.one_in(2), random.pick<std::uint32_t>({1, 2, 3, 4, 7, 16, 16, 33, 100})};
}

Scenario dense_scenario(std::uint64_t seed, Search search) {
  Random random(seed * 4 + static_cast<std::uint64_t>(search));
  Scenario scenario{seed, random.genome(random.between(1, random.pick({8, 40, 200, 600}))),
                    random_options(random), Strings(random.pick({1, 3, 12})),
                    random_question(random, search)};
  scenario.question.min_length = random.pick({1, 1, 2, 3, 5, 8, 12});
  for (std::string& query : scenario.queries) {
    query = random.query(scenario.genome, random.between(0, random.pick({6, 16, 50})));
  }
  scenario.solve();
  return scenario;
}

Scenario read_scenario(std::uint64_t seed, Search search) {
  Random random(~seed * 4 + static_cast<std::uint64_t>(search));
  Scenario scenario{seed, random.genome(random.between(500, 2500)), random_options(random),
                    Strings(6), random_question(random, search)};
  scenario.question.min_length = random.pick({6, 11, 15, 19, 19, 31, 32, 33, 70});
  for (std::string& query : scenario.queries) {
    query = random.query(scenario.genome, random.between(20, random.pick({40, 150, 300})));
  }
  scenario.solve();
  return scenario;
}

Scenario any_scenario(std::uint64_t seed) {
  const auto search = static_cast<Search>(1 + seed % 3);
  return seed % 4 == 0 ? read_scenario(seed, search) : dense_scenario(seed, search);
}

Tuning random_tuning(Random& random, const Scenario& scenario) {
  const std::uint64_t most_parts = on_cuda() ? 6 : 24;
  const auto ceiling = [&](std::uint64_t total) {
    const auto wish = random.pick<std::uint64_t>({1, 1, 2, 3, 10, 100, 1 << 20});
    return std::max(wish, total / most_parts);
  };
  return {
      .range_suffixes = 300 + ceiling(2 * total_length(scenario.genome)),
      .label_planes = static_cast<unsigned>(random.between(1, 8)),
      .chunk_symbols = ceiling(total_length(scenario.queries)),
      .page_seeds = ceiling(scenario.total_count()),
      .page_hits = ceiling(scenario.total_count()),
      .piece_symbols = random.pick<std::uint32_t>({1, 2, 3, 7, 16, 32, 50, 256}),
      .kmer_depth = static_cast<unsigned>(random.below(8)),
      .whole_suffix_array = random.one_in(2),
      .scramble = true,
  };
}

std::string describe(const Tuning& tuning) {
  std::ostringstream out;
  out << "range_suffixes " << tuning.range_suffixes << ", label_planes " << tuning.label_planes
      << ", chunk_symbols " << tuning.chunk_symbols << ", page_seeds " << tuning.page_seeds
      << ", page_hits " << tuning.page_hits << ", piece_symbols " << tuning.piece_symbols
      << ", kmer_depth " << tuning.kmer_depth << ", whole_suffix_array "
      << tuning.whole_suffix_array;
  return out.str();
}

}  // namespace test
