// Bad input, budgets, callbacks that throw, and use from several threads.
#include <algorithm>
#include <future>
#include <thread>
#include <tuple>

#include "api/access.hpp"
#include "support/scenario.hpp"

namespace test {
namespace {

using namespace haystack;

struct Interrupted {};

MemorySpace working_space() { return on_cuda() ? MemorySpace::device : MemorySpace::host; }

TEST_CASE("a bad reference or build option is a typed error") {
  CHECK_THROWS_AS(build({}), InputError);
  CHECK_THROWS_AS(build({"", ""}), InputError);
  CHECK_THROWS_AS(build({"AC-GT"}), InputError);
  CHECK_THROWS_AS(build({"ACGT"}, {.sa_rate = 0}), ArgumentError);
  CHECK_THROWS_AS(build({"ACGT"}, {.sa_rate = limits::sa_rate + 1}), LimitError);
  CHECK_THROWS_AS(build({"ACGT"}, {}, {}, resources(limits::threads + 1)), LimitError);
  CHECK_THROWS_AS(suffix_array("AC$GT", resources()), InputError);
  CHECK_THROWS_AS(bwt("1 acgt", resources()), InputError);
}

TEST_CASE("a sequence or region that the index lacks is an ArgumentError") {
  const Index index = build({"GATTACA"});
  CHECK_THROWS_AS(index.sequence_name(1), ArgumentError);
  CHECK_THROWS_AS(index.sequence_length(1), ArgumentError);
  CHECK_THROWS_AS(index.extract(1, 0, 0), ArgumentError);
  CHECK_THROWS_AS(index.extract(0, 0, 8), ArgumentError);
  CHECK_THROWS_AS(index.extract(0, 4, 3), ArgumentError);
}

TEST_CASE("a bad rule or search option is a typed error") {
  CHECK_THROWS_AS(MatchRule::named("fuzzy"), ArgumentError);
  CHECK_THROWS_AS(std::ignore = MatchRule().with('$', "A"), ArgumentError);
  CHECK_THROWS_AS(std::ignore = MatchRule().with('A', "A-"), ArgumentError);

  const Index index = build({"GATTACA"});
  const Searcher searcher(index, resources());
  const Queries queries{"GATTACA"};
  constexpr unsigned too_many = limits::mismatches + 1;
  CHECK_THROWS_AS(searcher.count(queries, {.mismatches = too_many}), LimitError);
  CHECK_THROWS_AS(searcher.locate(queries, {.mismatches = too_many}), LimitError);
  CHECK_THROWS_AS(index.count("GATTACA", {.mismatches = too_many}), LimitError);
  CHECK_THROWS_AS(searcher.smem(queries, {.min_length = 0}), ArgumentError);
  CHECK_THROWS_AS(searcher.smem(queries, {.min_occurrences = 0}), ArgumentError);
  CHECK_THROWS_AS(searcher.mem(queries, {.min_length = 0}), ArgumentError);
  CHECK(searcher.count(queries) == std::vector<std::uint64_t>{1});
}

TEST_CASE("options past 32 bits do not wrap") {
  const Searcher searcher(build({"GATTACA", "GATTACA"}), resources());
  const Queries queries{"GATTACA"};
  for (const std::uint64_t huge : {(std::uint64_t{1} << 32) + 1, all_hits - 1}) {
    CHECK(searcher.smem(queries, {.min_length = huge}).matches.empty());
    CHECK(searcher.smem(queries, {.min_length = 1, .min_occurrences = huge}).matches.empty());
    CHECK(searcher.mem(queries, {.min_length = huge}).matches.empty());
    CHECK(searcher.locate(queries, {.max_hits = huge}).hits.size() == 2);
  }
}

TEST_CASE("a byte that is no symbol is an InputError wherever it stands") {
  const Index index = build({"GATTACA"});
  const Searcher searcher = prepared_searcher(index, {.chunk_symbols = 50});
  CHECK_THROWS_AS(index.locate("GAT-ACA"), InputError);
  Random random(1);
  for (const Encoding encoding : {Encoding::ascii, Encoding::codes}) {
    const Batch good({"TTA", random.text(90), "", "GATTACA"}, encoding, 3);
    const std::vector<std::uint8_t> wrong =
        encoding == Encoding::ascii ? std::vector<std::uint8_t>{'$', 'E', 0, 1, ' ', 'A' + 128}
                                    : std::vector<std::uint8_t>{0, 16, 17, 'A', 129, 255};
    for (const std::size_t place : {3, 34, 35, 67, 95, 102}) {
      for (const std::uint8_t byte : wrong) {
        INFO("byte ", +byte, " at ", place);
        Batch batch = good;
        batch.bytes.at(place) = byte;
        const Question question{static_cast<Search>(random.below(4))};
        CHECK_THROWS_AS(ask(searcher, batch, question), InputError);
      }
    }
    CHECK(searcher.count(good.view()) == std::vector<std::uint64_t>{1, 0, 0, 1});
  }
}

TEST_CASE("offsets that decrease or pass the limit are refused before any symbol is read") {
  const Searcher searcher(build({"GATTACA"}), resources());
  Batch batch({"GATT", "ACA", "T"});
  batch.offsets = {0, 7, 4, 8};
  CHECK_THROWS_AS(searcher.count(batch.view()), ArgumentError);
  batch.offsets = {0, limits::query_length + 1};
  CHECK_THROWS_AS(searcher.smem(batch.view()), LimitError);
}

TEST_CASE("a device that cannot be had is a DeviceError, and only `automatic` falls back") {
  const Index index = build({"GATTACA"});
  const Resources absent{.backend = Backend::cuda, .devices = {9999}};
  CHECK_THROWS_AS(Searcher(index, absent), DeviceError);
  CHECK_THROWS_AS(build({"ACGT"}, {}, {}, absent), DeviceError);
  CHECK(Searcher(index, resources()).backend() == backend());

  const Devices devices = find_devices();
  CHECK(devices.problem.empty() == !devices.usable.empty());
  const Searcher automatic(index);
  automatic.prepare();
  CHECK(automatic.backend() == (devices.usable.empty() ? Backend::cpu : Backend::cuda));
  CHECK(automatic.count(Queries{"TTA"}) == std::vector<std::uint64_t>{1});
  if (devices.usable.empty()) {
    CHECK_THROWS_AS(Searcher(index, {.backend = Backend::cuda}), DeviceError);
  }
}

TEST_CASE("a build over budget is refused up front with an amount that suffices") {
  const std::uint64_t bases = 1000 + scaled(60'000);
  for (const NamedGenome& genome : hard_genomes(bases)) {
    INFO(genome.name);
    const BuildOptions options{genome.name.size() % 2 == 0, genome.name.size() % 3 == 0 ? 1U : 16U};
    Resources tight = resources_within(1024);
    std::uint64_t peak = 0;
    bool started = false;
    tight.on_progress = [&](const Progress& progress) {
      started = true;
      peak = std::max(peak, progress.peak_bytes);
    };
    const auto attempt = [&] { return build(genome.sequences, options, {}, tight); };
    const auto error = error_from<OutOfMemoryError>(attempt);
    CHECK(!started);
    CHECK(error.space() == working_space());

    (on_cuda() ? tight.max_gpu_memory : tight.max_memory) = error.bytes_needed();
    CHECK(attempt().to_bytes() == build(genome.sequences, options).to_bytes());
    CHECK(peak > 0);
    CHECK(peak <= error.bytes_needed());
  }
}

TEST_CASE("a search over budget is refused with an amount that suffices") {
  for (const std::uint64_t seed : seeds(12)) {
    const Scenario scenario = any_scenario(seed);
    INFO(scenario);
    const Index index = build(scenario.genome, scenario.options);
    const auto search_within = [&](std::uint64_t bytes) {
      const Searcher searcher(index, resources_within(bytes));
      searcher.prepare();
      return ask_in_pages(searcher, Batch(scenario.queries), scenario.question);
    };
    const auto error = error_from<OutOfMemoryError>([&] { search_within(16); });
    CHECK(error.space() == working_space());
    scenario.check(search_within(error.bytes_needed()));
  }
}

TEST_CASE("each stage reports 0 first and 1 last, on the calling thread") {
  std::string stage;
  double fraction = 1;
  Resources watched = resources();
  watched.on_progress = [&, caller = std::this_thread::get_id()](const Progress& progress) {
    CHECK(std::this_thread::get_id() == caller);
    const bool starts = progress.fraction == 0 && fraction == 1;
    const bool goes_on = progress.stage == stage && progress.fraction >= fraction;
    CHECK_MESSAGE((starts || goes_on), progress.stage, " at ", progress.fraction);
    stage = progress.stage;
    fraction = progress.fraction;
  };
  build({Random(1).text(3000)}, {.forward_only = true}, {.range_suffixes = 1000}, watched)
      .verify(watched);
  CHECK(!stage.empty());
  CHECK(fraction == 1);
}

TEST_CASE("an exception from any progress report ends the build") {
  const Strings genome{Random(1).text(1000)};
  int reports_left = 0;
  Resources impatient = resources();
  impatient.on_progress = [&](const Progress&) {
    if (--reports_left == 0) throw Interrupted{};
  };
  const auto attempt = [&] { return build(genome, {}, {.range_suffixes = 700}, impatient); };
  const std::vector<std::byte> bytes = attempt().to_bytes();
  const int reports = -reports_left;
  REQUIRE(reports >= 2);
  for (int report = 1; report <= reports; ++report) {
    reports_left = report;
    CHECK_THROWS_AS(attempt(), Interrupted);
  }
  CHECK(attempt().to_bytes() == bytes);
}

TEST_CASE("an exception from a page handler ends the search, and the searcher goes on") {
  Scenario scenario{0, {repeated("ACG", 60)}, {}, Strings(8, "ACGACG")};
  scenario.solve();
  const Batch batch(scenario.queries);
  const Searcher searcher =
      prepared_searcher(build(scenario.genome), {.chunk_symbols = 12, .page_hits = 16});
  for (const int last_page : {1, 2, 5}) {
    int pages = 0;
    const PageHandler handler = [&](const Page&) {
      if (++pages == last_page) throw Interrupted{};
    };
    CHECK_THROWS_AS(searcher.locate(batch.view(), {}, handler), Interrupted);
    CHECK(pages == last_page);
    scenario.check(ask_in_pages(searcher, batch, scenario.question));
  }
}

TEST_CASE("several threads share a searcher while it derives its tables") {
  std::vector<Scenario> scenarios(4, read_scenario(1, Search::smem));
  const Searcher searcher = detail::Access::searcher(
      build(scenarios[0].genome, scenarios[0].options), resources(), {.chunk_symbols = 200});
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    scenarios[i].question.search = static_cast<Search>(i);
    scenarios[i].solve();
  }
  std::vector<std::future<void>> workers;
  workers.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios) {
    workers.push_back(std::async(std::launch::async, [&scenario, searcher] {
      const Batch batch(scenario.queries);
      for (int round = 0; round < 4; ++round) {
        if (round == static_cast<int>(scenario.question.search)) searcher.prepare();
        scenario.check(ask(searcher, batch, scenario.question));
        scenario.check(ask_in_pages(searcher, batch, scenario.question));
      }
    }));
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace
}  // namespace test
