// Small cases with their answers written out, most of them faults seen in similar tools. They hold
// the oracle to account as well as the library.
#include "support/scenario.hpp"

namespace test {
namespace {

using namespace haystack;

constexpr BuildOptions both_strands{};
constexpr BuildOptions forward_only{.forward_only = true};

/// What the oracle and the library, with its tables and without, agree on.
std::string answer(const Strings& genome, const BuildOptions& options, const std::string& query,
                   const Question& question = {}) {
  Scenario scenario{0, genome, options, {query}, question};
  scenario.solve();
  INFO(scenario);
  const Index index = build(genome, options);
  scenario.check(ask(Searcher(index, resources()), Batch({query}), question));
  const Answers answers = ask(prepared_searcher(index), Batch({query}), question);
  scenario.check(answers);
  return describe(answers[0]);
}

Question count_under(const std::string& rule) { return {Search::count, rule}; }

TEST_CASE("MEMs are more than the SMEMs, and have only their maximal hits") {
  const Strings genome{"ACGTACGTAC", "ACGTACT"};
  CHECK(answer(genome, forward_only, "ACGTACGTAC", {.search = Search::mem, .min_length = 2}) ==
        "[0,2)x2 0:+:8 1:+:4; [0,6)x2 0:+:4 1:+:0; [0,10)x1 0:+:0; [4,10)x2 0:+:0 1:+:0; "
        "[8,10)x2 0:+:0 1:+:0");
  CHECK(answer(genome, forward_only, "ACGTACGTAC", {.search = Search::smem, .min_length = 2}) ==
        "[0,10)x1 0:+:0");
  CHECK(answer(genome, forward_only, "ACGTACGTAC",
               {.search = Search::smem, .min_length = 2, .min_occurrences = 2}) ==
        "[0,6)x3 0:+:0 0:+:4 1:+:0; [4,10)x3 0:+:0 0:+:4 1:+:0");
}

TEST_CASE("no match crosses from one sequence or strand into the next") {
  CHECK(answer({"GATTACA", "CCGG"}, forward_only, "GATTACACC",
               {.search = Search::smem, .min_length = 3}) == "[0,7)x1 0:+:0");
  CHECK(answer({"AAC"}, both_strands, "AACGTT") == "[0,6)x0");
  CHECK(answer({"AAC"}, both_strands, "AACNGTT", {Search::locate, "iupac", {}, 4}) == "[0,7)x0");
}

TEST_CASE("sequences of N and empty ones keep their place") {
  CHECK(answer({"ACCT", "NNNN", "GGCA"}, both_strands, "GGCA") == "[0,4)x1 2:+:0");
  CHECK(build({"ACCT", "NNNN", "GGCA"}).find_sequence("s1") == 1U);
  CHECK(answer({"", "AACG", ""}, both_strands, "AACG") == "[0,4)x1 1:+:0");
  const Index index = build({"", "AACG", ""});
  CHECK(index.sequence_count() == 3);
  CHECK(index.sequence_length(2) == 0);
}

TEST_CASE("a reference N is never a base") {
  const std::string gap(1000, 'N');
  CHECK(answer({gap}, both_strands, "ACG", count_under("exact")) == "[0,3)x0");
  CHECK(answer({gap}, both_strands, "NNN", count_under("exact")) == "[0,3)x0");
  CHECK(build({gap}).extract(0, 0, 1000) == gap);
  CHECK(answer({"AAAAANAAAA"}, forward_only, "AAAAAA", count_under("exact")) == "[0,6)x0");
  CHECK(answer({"AAAAANAAAA"}, forward_only, "AAAAAA", count_under("degenerate")) == "[0,6)x0");
  CHECK(answer({"AAAAANAAAA"}, forward_only, "AAAAAA", count_under("iupac")) == "[0,6)x5");
}

TEST_CASE("the k-mer table hides no ambiguous match") {
  CHECK(answer({"ANG"}, forward_only, "ACG", count_under("iupac")) == "[0,3)x1");
  // Enough text to be given a table.
  CHECK(answer({"ANG", Random(1).text(5000, "CT")}, forward_only, "ACG", count_under("iupac")) ==
        "[0,3)x1");
}

TEST_CASE("a reverse hit starts at its leftmost base, and a palindrome has both strands") {
  CHECK(answer({"GATTACAGGGGG"}, both_strands, "TGTAATC") == "[0,7)x1 0:-:0");
  CHECK(answer({"GATTACAGGGGG"}, forward_only, "TGTAATC") == "[0,7)x0");
  CHECK(answer({"CCGAATTCC"}, both_strands, "GAATTC") == "[0,6)x2 0:+:2 0:-:2");
}

TEST_CASE("a hit carries its number of mismatches") {
  CHECK(answer({"GATTACA", "GANTACC"}, both_strands, "GATTACA", {.mismatches = 2}) ==
        "[0,7)x2 0:+:0 1:+:0~2");
}

TEST_CASE("a custom rule applies to the reverse complement on the reverse strand") {
  const Question bisulfite{.rule_changes = {{'T', "CT"}}};
  CHECK(answer({"GACCAG", "CTGGTC", "GAAAAG"}, both_strands, "GATTAG", bisulfite) ==
        "[0,6)x2 0:+:0 1:-:0");
}

TEST_CASE("either case is read, U as T and X as N") {
  const Index index = build({"UUGAUU", "acxgu"});
  CHECK(index.extract(1, 0, 5) == "ACNGT");
  const Answers answers = ask(Searcher(index, resources()), Batch({"TTGATT", "uuGauu", "tTxAtU"}),
                              {.rule_name = "degenerate"});
  REQUIRE(answers.size() == 3);
  for (const oracle::Answer& each : answers) CHECK(describe(each) == "[0,6)x1 0:+:0");
}

TEST_CASE("the first and last base of every sequence are found at every sampling rate") {
  Random random(1);
  Scenario scenario{.genome = {"A", "", random.text(70), "CG", random.text(33), "T"},
                    .queries = {"A", "C", "G", "T"}};
  std::vector<std::uint32_t> rates{63, 64, 65, 111, 112, 113, 224, limits::sa_rate};
  for (std::uint32_t rate = 1; rate <= 33; ++rate) rates.push_back(rate);
  for (const std::uint32_t rate : rates) {
    scenario.options = {random.one_in(2), rate};
    scenario.solve();
    INFO(scenario);
    const Searcher searcher =
        prepared_searcher(build(scenario.genome, scenario.options), {.whole_suffix_array = false});
    scenario.check(ask(searcher, Batch(scenario.queries), scenario.question));
  }
}

TEST_CASE("twelve N under degenerate match every window that is free of ambiguity") {
  const std::string text = Random(1).text(10'000) + "R" + Random(2).text(5'000);
  const std::string query(12, 'N');
  const std::string all = "[0,12)x" + std::to_string(2 * (10'000 - 11 + 5'000 - 11)) + " ";
  for (const Search search : {Search::locate, Search::smem, Search::mem}) {
    CHECK(answer({text}, both_strands, query, {search, "degenerate", {}, 0, 12}).starts_with(all));
  }
}

TEST_CASE("poly-A streams every hit in order under a small budget") {
  const std::uint64_t length = 100 + scaled(10'000'000);
  const std::uint64_t budget = (on_cuda() ? 96 : 48) << 20;
  const Searcher searcher(build({std::string(length, 'A')}, {.sa_rate = 4}),
                          resources_within(budget));
  std::uint64_t in_order = 0;
  std::uint64_t seen = 0;
  searcher.locate(Queries{std::string(30, 'A')}, {}, [&](const Page& page) {
    CHECK(page.earlier_hits == seen);
    CHECK(page.hits.size_bytes() < budget);
    for (const Hit& hit : page.hits) in_order += hit == Hit{seen++, 0, Strand::forward, 0} ? 1 : 0;
  });
  CHECK(seen == length - 29);
  CHECK(in_order == seen);
}

TEST_CASE("the named rules are the oracle's tables") {
  for (const char* name : {"exact", "degenerate", "iupac"}) {
    const MatchRule rule = MatchRule::named(name);
    const oracle::Rule table(name);
    for (Symbol query = 0; query < 16; ++query) {
      for (Symbol reference = 0; reference < 16; ++reference) {
        CHECK(rule.matches(query, reference) == table.matches(decode(query), decode(reference)));
      }
    }
  }
  CHECK(MatchRule() == MatchRule::exact());
  CHECK(MatchRule::named("degenerate") == MatchRule::degenerate());
  CHECK(MatchRule::named("iupac") == MatchRule::iupac());
}

}  // namespace
}  // namespace test
