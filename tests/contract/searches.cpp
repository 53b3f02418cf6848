// Every search against the oracle, however the work is cut up.

#include "api/access.hpp"
#include "support/scenario.hpp"

namespace test {
namespace {

using namespace haystack;

void check_plainly(const Scenario& scenario, const Index& index) {
  INFO("default tuning");
  scenario.check(ask(Searcher(index, resources(1)), Batch(scenario.queries), scenario.question));
}

/// Searches with random ceilings, threads and encoding: without tables, then with them.
Answers check_tuned(const Scenario& scenario, const Index& index, Random& random) {
  const Tuning tuning = random_tuning(random, scenario);
  INFO(describe(tuning));
  const Searcher searcher =
      detail::Access::searcher(index, resources(random.pick({1, 2, 3})), tuning);
  const Encoding encoding = random.pick({Encoding::ascii, Encoding::codes});
  const Batch batch(scenario.queries, encoding, random.pick({0, 1, 13, 32, 77}));
  const Answers whole = ask(searcher, batch, scenario.question);
  scenario.check(whole);

  INFO("prepared, in pages");
  searcher.prepare();
  Answers paged = ask_in_pages(searcher, batch, scenario.question);
  scenario.check(paged);
  REQUIRE(paged == whole);
  return paged;
}

void check_scenario(const Scenario& scenario) {
  INFO(scenario);
  Random random(scenario.seed);
  const Index index = build(scenario.genome, scenario.options, {.scramble = true});
  check_plainly(scenario, index);
  check_tuned(scenario, index, random);
}

void check_search(Search search) {
  for (const std::uint64_t seed : seeds(160)) check_scenario(dense_scenario(seed, search));
  for (const std::uint64_t seed : seeds(48)) check_scenario(read_scenario(seed, search));
}

TEST_CASE("count equals the oracle's") { check_search(Search::count); }
TEST_CASE("locate equals the oracle's") { check_search(Search::locate); }
TEST_CASE("smem equals the oracle's") { check_search(Search::smem); }
TEST_CASE("mem equals the oracle's") { check_search(Search::mem); }

TEST_CASE("a cap keeps the same hits however and wherever the search runs") {
  for (const std::uint64_t seed : seeds(100)) {
    Random random(seed);
    Scenario scenario = any_scenario(seed);
    scenario.question.max_hits = random.pick({0, 1, 1, 2, 3, 5, 20});
    INFO(scenario);
    const Resources one_cpu{.backend = Backend::cpu, .threads = 1};
    const Searcher baseline(build(scenario.genome, scenario.options, {}, one_cpu), one_cpu);
    Answers kept;
    for (const std::string& query : scenario.queries) {
      kept.push_back(ask(baseline, Batch({query}), scenario.question).at(0));
    }
    scenario.check(kept);

    const BuildOptions resampled{scenario.options.forward_only, random_options(random).sa_rate};
    const Answers tuned = check_tuned(scenario, build(scenario.genome, resampled), random);
    for (std::size_t i = 0; i < kept.size(); ++i) REQUIRE(describe(tuned[i]) == describe(kept[i]));
  }
}

TEST_CASE("single queries on an index give what a batch gives") {
  for (const std::uint64_t seed : seeds(24)) {
    Scenario scenario = dense_scenario(seed, Search::locate);
    if (seed % 2 == 0) scenario.question.max_hits = seed % 3;
    INFO(scenario);
    const Index index = build(scenario.genome, scenario.options);
    Answers answers;
    for (const std::string& query : scenario.queries) {
      oracle::Interval whole{0, query.size(), index.count(query, scenario.question.count()), {}};
      for (const Hit& hit : index.locate(query, scenario.question.locate())) {
        whole.hits.push_back(plain(hit));
      }
      answers.push_back({whole});
    }
    scenario.check(answers);
    CHECK(answers == ask(Searcher(index, resources()), Batch(scenario.queries), scenario.question));
  }
}

TEST_CASE("mismatches are found wherever they fall in the query") {
  Random random(1);
  const std::string site = random.text(11);
  Scenario scenario{.genome = {random.text(40) + site, random.text(300)}};
  for (unsigned places = 0; places < 1U << site.size(); ++places) {
    if (detail::popcount(places) > limits::mismatches + 1) continue;
    std::string& query = scenario.queries.emplace_back(site);
    for (std::size_t i = 0; i < site.size(); ++i) {
      if ((places >> i & 1) != 0) query[i] = query[i] == 'A' ? 'C' : 'A';
    }
  }
  for (unsigned k = 0; k <= limits::mismatches; ++k) {
    scenario.options.forward_only = k % 2 == 1;
    scenario.question.mismatches = k;
    scenario.solve();
    check_scenario(scenario);
  }
}

TEST_CASE("a whole genome is a query, among short ones") {
  for (const std::uint64_t seed : seeds(8)) {
    Random random(seed);
    const std::string core = random.text(1500);
    Scenario scenario{seed, {core + random.mutated(core.substr(300, 600), 5), random.text(400)}};
    scenario.options = random_options(random);
    scenario.queries = {core.substr(7, 30), random.mutated(scenario.genome[0], 4), "",
                        oracle::reverse_complement(core), core.substr(100, 150)};
    for (const Search search : {Search::locate, Search::smem, Search::mem}) {
      scenario.question = {search, seed % 3 == 0 ? "iupac" : "exact", {}, 4, 16, 1 + seed % 2};
      scenario.solve();
      check_scenario(scenario);
    }
  }
}

TEST_CASE("a large batch over several superblocks keeps its order") {
  Random random(2);
  Scenario few{.genome = {random.text(20'000), random.mutated(random.text(15'000), 60, "NRY")}};
  for (int i = 0; i < 23; ++i) few.queries.push_back(random.query(few.genome, random.below(70)));
  const Searcher searcher = prepared_searcher(build(few.genome));
  for (const Search search : all_searches) {
    few.question = {.search = search, .min_length = 14, .max_hits = 5};
    few.solve();
    INFO(few);
    const Answers once = ask(searcher, Batch(few.queries), few.question);
    few.check(once);

    Strings many(scaled(on_cuda() ? 200'000 : 10'000));
    for (std::size_t i = 0; i < many.size(); ++i) many[i] = few.queries[i % once.size()];
    const Answers all = ask(searcher, Batch(many), few.question);
    REQUIRE(all.size() == many.size());
    std::size_t agreeing = 0;
    while (agreeing < all.size() && all[agreeing] == once[agreeing % once.size()]) ++agreeing;
    CHECK(agreeing == all.size());
  }
}

TEST_CASE("an empty batch and empty queries have no hits") {
  const Index index = build({"GATTACA"});
  const Searcher searcher(index, resources());
  CHECK(searcher.count({}).empty());
  CHECK(searcher.mem({}).query_count() == 0);
  for (const Search search : all_searches) {
    for (const std::size_t queries : {0, 3}) {
      Scenario scenario{0, {"GATTACA"}, {}, Strings(queries), {search, "iupac", {}, 2}};
      scenario.solve();
      CHECK(scenario.total_count() == 0);
      scenario.check(ask(searcher, Batch(scenario.queries), scenario.question));
      scenario.check(ask_in_pages(searcher, Batch(scenario.queries), scenario.question));
    }
  }
}

TEST_CASE("pages keep to their ceiling, and outlive their searcher") {
  std::vector<Page> pages;
  const Queries queries{"AAAA", "C", "AAAAA"};
  prepared_searcher(build({std::string(40, 'A')}), {.page_hits = 10})
      .locate(queries, {}, [&](const Page& page) { pages.push_back(page); });
  Answers answers;
  for (const Page& page : pages) {
    CHECK(page.hits.size() <= 10);
    join_page(page, answers);
  }
  Scenario scenario{0, {std::string(40, 'A')}, {}, {"AAAA", "C", "AAAAA"}};
  scenario.solve();
  scenario.check(answers);
}

TEST_CASE("one device named twice keeps the order" * doctest::test_suite("cuda")) {
  const int device = find_devices().usable.at(0).id;
  for (const std::uint64_t seed : seeds(48)) {
    Random random(seed);
    const Scenario scenario = any_scenario(seed);
    const Tuning tuning = random_tuning(random, scenario);
    INFO(scenario, "\n", describe(tuning));
    const Searcher searcher =
        detail::Access::searcher(build(scenario.genome, scenario.options),
                                 {.backend = Backend::cuda, .devices = {device, device}}, tuning);
    scenario.check(ask(searcher, Batch(scenario.queries), scenario.question));
    scenario.check(ask_in_pages(searcher, Batch(scenario.queries), scenario.question));
  }
}

}  // namespace
}  // namespace test
