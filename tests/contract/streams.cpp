// The threads that keep a device's streams busy, here driving CPU engines: their order and their
// errors can then be tested without a GPU.
#include "api/access.hpp"
#include "backend/host_search.hpp"
#include "support/scenario.hpp"

namespace test {
namespace {

using namespace haystack;
using namespace haystack::detail;

/// Four threads that copy their chunks in and out, as for a device.
Crew copying_crew(const Index& index, const Tuning& tuning) {
  Processor processor = cpu_processor(unlimited, tuning);
  processor.is_host = false;
  const IndexArrays arrays = upload_to_search(Station(processor, 1), Access::arrays_of(index), {});
  const auto resident =
      std::make_shared<ResidentIndex>(processor, arrays, ResidentIndex::Plan{1, 16 << 20, 0});
  return {resident, resident, resident, resident};
}

TEST_CASE("chunks that are searched at once come out in order") {
  for (const std::uint64_t seed : seeds(40)) {
    Random random(seed);
    const Scenario scenario = dense_scenario(seed, Search::mem);
    const Tuning tuning = random_tuning(random, scenario);
    INFO(scenario, "\n", describe(tuning));
    const Crew crew = copying_crew(build(scenario.genome, scenario.options), tuning);
    const Batch batch(scenario.queries, Encoding::ascii, random.below(9));
    const Request request(scenario.question.mem());
    scenario.check(answers_of(collect_on(crew, batch.view(), request, *Memory::recycling_host())));
    Answers paged;
    page_on(crew, batch.view(), request, *Memory::recycling_host(),
            [&](const Page& page) { join_page(page, paged); });
    scenario.check(paged);
  }
}

TEST_CASE("of the errors in chunks that are searched at once, the first is thrown") {
  const Crew crew = copying_crew(build({"GATTACA"}), {.chunk_symbols = 1});
  Strings queries(20, "TTA");
  queries.resize(40, "T-A");
  const Batch batch(queries);
  Answers paged;
  const auto error = error_from<InputError>([&] {
    page_on(crew, batch.view(), Request(LocateOptions{}), *Memory::host(),
            [&](const Page& page) { join_page(page, paged); });
  });
  CHECK(std::string_view(error.what()).starts_with("query 20, position 1:"));
  CHECK(paged == Answers(20, {{0, 3, 1, {{0, 2, '+', 0}}}}));
}

}  // namespace
}  // namespace test
