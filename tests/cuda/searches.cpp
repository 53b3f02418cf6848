// Searches from device memory to device memory, against the oracle.
#include <chrono>
#include <future>
#include <thread>

#include "device_memory.hpp"
#include "support/scenario.hpp"

TEST_SUITE_BEGIN("cuda");

namespace test {
namespace {

using namespace haystack;

/// A scenario's queries on the device, searched on one stream.
class DeviceSearch {
 public:
  /// The symbols start `skew` bytes into their array, and their offsets at `lead`.
  DeviceSearch(const Scenario& scenario, cudaStream_t stream, Encoding encoding = Encoding::ascii,
               std::size_t skew = 0, std::size_t lead = 0)
      : question_(scenario.question),
        stream_(stream),
        batch_(scenario.queries, encoding, lead),
        symbols_(Batch(scenario.queries, encoding, skew + lead).bytes, stream),
        offsets_(batch_.offsets, stream),
        queries_{symbols_.data() + skew, offsets_.data(), scenario.queries.size(), encoding} {}

  /// With room for just so many records. Only if they fit are `answers` replaced.
  ResultSizes attempt(const DeviceIndex& index, std::uint64_t matches, std::uint64_t hits,
                      Answers& answers) const {
    const DeviceArray<std::uint64_t> match_offsets(queries_.size + 1, stream_);
    const DeviceArray<std::uint64_t> hit_offsets(question_.max_hits == 0 ? 0 : matches + 1,
                                                 stream_);
    const DeviceArray<Match> match_array(matches, stream_);
    const DeviceArray<Hit> hit_array(hits, stream_);
    const ResultSizes sizes = search(index, {match_offsets.data(), match_array.data(), matches,
                                             hit_offsets.data(), hit_array.data(), hits});
    REQUIRE(sizes.fits == (sizes.matches <= matches && sizes.hits <= hits));
    if (sizes.fits) {
      const auto head = [](auto values, std::uint64_t size) {
        values.resize(std::min<std::size_t>(values.size(), size));
        return values;
      };
      answers =
          answers_of(Results{match_offsets.to_host(), head(match_array.to_host(), sizes.matches),
                             head(hit_offsets.to_host(), sizes.matches + 1),
                             head(hit_array.to_host(), sizes.hits), nullptr});
    }
    return sizes;
  }

  /// Asks for the sizes, and then for the results.
  Answers run(const DeviceIndex& index) const {
    if (question_.search == Search::count) {
      const DeviceArray<std::uint64_t> counts(queries_.size, stream_);
      index.count(queries_, counts.data(), question_.count(), stream_);
      return answers_of(counts.to_host(), batch_);
    }
    Answers answers;
    const ResultSizes sizes = attempt(index, 0, 0, answers);
    REQUIRE(attempt(index, sizes.matches, sizes.hits, answers).fits);
    return answers;
  }

 private:
  ResultSizes search(const DeviceIndex& index, const haystack::ResultBuffers& buffers) const {
    switch (question_.search) {
      case Search::smem:
        return index.smem(queries_, buffers, question_.smem(), stream_);
      case Search::mem:
        return index.mem(queries_, buffers, question_.mem(), stream_);
      default:
        return index.locate(queries_, buffers, question_.locate(), stream_);
    }
  }

  Question question_;
  cudaStream_t stream_;
  Batch batch_;
  DeviceArray<std::uint8_t> symbols_;
  DeviceArray<std::uint64_t> offsets_;
  QueryView queries_;
};

/// Several matches and hits for every search, on one genome.
Scenario repeat_scenario(Search search) {
  Random random(1);
  const std::string unit = random.text(60);
  Scenario scenario{.genome = {unit + random.text(900) + unit, random.mutated(unit, 2) + unit}};
  scenario.queries = {unit.substr(5, 30), "", random.mutated(unit, 2), random.text(40), unit};
  scenario.question = {.search = search, .mismatches = 2, .min_length = 12};
  scenario.solve();
  return scenario;
}

DeviceIndex build_on_device(const Scenario& scenario, const haystack::DeviceOptions& options = {}) {
  return DeviceIndex::build(reference_of(scenario.genome), scenario.options, options);
}

TEST_CASE("device searches equal the oracle's, from any address and in either encoding") {
  const OwnStream stream;
  for (const std::uint64_t seed : seeds(240)) {
    Random random(seed);
    Scenario scenario = seed % 5 == 0 ? dense_scenario(seed, Search::count) : any_scenario(seed);
    scenario.question.max_hits = random.pick<std::uint64_t>({0, 2, all_hits, all_hits});
    INFO(scenario);
    const Resources cpu{.backend = Backend::cpu, .threads = 1};
    const Index on_host = build(scenario.genome, scenario.options, {}, cpu);
    const haystack::DeviceOptions options{.tables = random.one_in(2)};
    const DeviceIndex index =
        random.one_in(2) ? DeviceIndex(on_host, options) : build_on_device(scenario, options);

    const DeviceSearch search{scenario, random.one_in(4) ? cudaStream_t{} : cudaStream_t{stream},
                              random.pick({Encoding::ascii, Encoding::codes}), random.below(17),
                              random.pick<std::size_t>({0, 0, 5, 64})};
    const Answers answers = search.run(index);
    scenario.check(answers);
    CHECK(answers == ask(Searcher(on_host, cpu), Batch(scenario.queries), scenario.question));
    CHECK(index.download().to_bytes() == on_host.to_bytes());
  }
}

TEST_CASE("results that do not fit report the sizes that they need") {
  const OwnStream stream;
  for (const Search kind : {Search::locate, Search::smem, Search::mem}) {
    const Scenario scenario = repeat_scenario(kind);
    INFO(scenario);
    const DeviceIndex index = build_on_device(scenario);
    const DeviceSearch search(scenario, stream);
    const std::uint64_t hits = scenario.total_count();
    std::uint64_t matches = 0;
    for (const oracle::Answer& answer : scenario.expected) matches += answer.size();

    for (const std::uint64_t match_room : {std::uint64_t{0}, matches - 1, matches, matches + 9}) {
      for (const std::uint64_t hit_room : {std::uint64_t{0}, hits - 1, hits, hits + 9}) {
        Answers answers;
        const ResultSizes sizes = search.attempt(index, match_room, hit_room, answers);
        CHECK(sizes.matches == matches);
        CHECK(sizes.hits == hits);
        if (sizes.fits) scenario.check(answers);
      }
    }
  }
}

TEST_CASE("an empty batch yields nothing, and bad input leaves the index usable") {
  const OwnStream stream;
  const DeviceIndex index = build_on_device(repeat_scenario(Search::count));
  for (const Search kind : all_searches) {
    const Scenario scenario = repeat_scenario(kind);
    Scenario changed = scenario;
    changed.queries.clear();
    CHECK(DeviceSearch(changed, stream).run(index).empty());
    changed.queries = {"ACGT", "AC-GT"};
    CHECK_THROWS_AS(DeviceSearch(changed, stream).run(index), InputError);
    scenario.check(DeviceSearch(scenario, stream).run(index));
  }

  const DeviceArray<std::uint8_t> symbols(Batch({"GATTACAT"}).bytes, stream);
  const DeviceArray<std::uint64_t> counts(3, stream);
  const auto count_with = [&](const std::vector<std::uint64_t>& host_offsets) {
    const DeviceArray<std::uint64_t> offsets(host_offsets, stream);
    index.count({symbols.data(), offsets.data(), 3}, counts.data(), {}, stream);
  };
  CHECK_THROWS_AS(count_with({0, 7, 4, 8}), ArgumentError);
  CHECK_THROWS_AS(count_with({0, 0, 0, limits::query_length + 1}), LimitError);
  CHECK_THROWS_AS(DeviceIndex(index.download(), {.device = 9999}), DeviceError);
}

TEST_CASE("a warm index allocates nothing, and gives everything back") {
  const OwnStream stream;
  const auto allocator = std::make_shared<CountingAllocator>();
  {
    const DeviceIndex index =
        build_on_device(repeat_scenario(Search::count), {.allocator = allocator});
    CHECK(allocator->held > 0);
    for (const Search kind : all_searches) {
      const Scenario scenario = repeat_scenario(kind);
      const DeviceSearch search(scenario, stream);
      scenario.check(search.run(index));
      const std::size_t calls = allocator->calls;
      scenario.check(search.run(index));
      CHECK(allocator->calls == calls);
    }
  }
  CHECK(allocator->held == 0);
}

TEST_CASE("running out of memory at any point is a typed error that leaks nothing") {
  const OwnStream stream;
  const Scenario scenario = repeat_scenario(Search::mem);
  const DeviceSearch search(scenario, stream);
  std::size_t failures = 0;
  for (bool refused = true; refused; ++failures) {
    INFO("allocations granted: ", failures);
    const auto allocator = std::make_shared<CountingAllocator>();
    allocator->last_granted_call = failures;
    try {
      scenario.check(search.run(build_on_device(scenario, {.allocator = allocator})));
    } catch (const OutOfMemoryError& error) {
      CHECK(error.space() == MemorySpace::device);
    }
    REQUIRE(allocator->held == 0);
    refused = allocator->calls > failures;
  }
  CHECK(failures > 1);
}

TEST_CASE("an index goes on after a search that ran out of memory") {
  const OwnStream stream;
  const Scenario scenario = repeat_scenario(Search::smem);
  const auto allocator = std::make_shared<CountingAllocator>();
  const DeviceIndex index(build(scenario.genome), {.tables = false, .allocator = allocator});
  const DeviceSearch search(scenario, stream);
  allocator->last_granted_call = allocator->calls;
  CHECK_THROWS_AS(search.run(index), OutOfMemoryError);
  allocator->last_granted_call = all_hits;
  scenario.check(search.run(index));
}

TEST_CASE("a budget is refused with an amount that suffices, and is then kept") {
  const OwnStream stream;
  const Scenario scenario = repeat_scenario(Search::smem);
  const Index on_host = build(scenario.genome);
  for (const bool upload : {false, true}) {
    INFO("upload ", upload);
    const auto allocator = std::make_shared<CountingAllocator>();
    const auto make = [&](std::uint64_t bytes) {
      const haystack::DeviceOptions options{.max_memory = bytes, .allocator = allocator};
      return upload ? DeviceIndex(on_host, options) : build_on_device(scenario, options);
    };
    const auto error = error_from<OutOfMemoryError>([&] { make(16); });
    CHECK(error.space() == MemorySpace::device);
    CHECK(allocator->calls == 0);
    scenario.check(DeviceSearch(scenario, stream).run(make(error.bytes_needed())));
    CHECK(allocator->peak <= error.bytes_needed());
  }
}

TEST_CASE("host threads share an index, each on its own stream") {
  const DeviceIndex index = build_on_device(repeat_scenario(Search::count));
  std::vector<std::future<void>> workers;
  workers.reserve(all_searches.size());
  for (const Search kind : all_searches) {
    workers.push_back(std::async(std::launch::async, [index, kind] {
      const OwnStream stream;
      const Scenario scenario = repeat_scenario(kind);
      const DeviceSearch search(scenario, stream);
      for (std::uint64_t round = 0; round < scaled(20); ++round) scenario.check(search.run(index));
    }));
  }
  for (auto& worker : workers) worker.get();
}

TEST_CASE("a search follows the work on its stream, and waits for no other stream") {
  const OwnStream stream;
  const OwnStream other;
  const DeviceIndex index = DeviceIndex::build(reference_of({"GATTACA"}));
  const DeviceArray<std::uint8_t> symbols(Batch({"CC"}).bytes, stream);
  const DeviceArray<std::uint64_t> offsets(Batch({"CC"}).offsets, stream);
  const DeviceArray<std::uint64_t> counts(1, stream);
  const auto count = [&] {
    index.count({symbols.data(), offsets.data(), 1}, counts.data(), {}, stream);
    return counts.to_host()[0];
  };
  CHECK(count() == 0);

  const cudaHostFn_t dawdle = [](void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  };
  must(cudaLaunchHostFunc(stream, dawdle, nullptr));
  must(cudaMemsetAsync(symbols.data(), 'T', 2, stream));
  CHECK(count() == 1);

  // The time limit only turns a deadlock into a failure.
  std::promise<void> searched;
  std::future<void> signal = searched.get_future();
  const cudaHostFn_t block = [](void* future) {
    static_cast<std::future<void>*>(future)->wait_for(std::chrono::seconds(20));
  };
  must(cudaLaunchHostFunc(other, block, &signal));
  CHECK(count() == 1);
  CHECK(cudaStreamQuery(other) == cudaErrorNotReady);
  searched.set_value();
  must(cudaStreamSynchronize(other));
}

TEST_CASE("the caller's current device stays as it was") {
  const std::vector<Device> devices = find_devices().usable;
  must(cudaSetDevice(devices.front().id));
  const DeviceIndex index =
      DeviceIndex::build(reference_of({"GATTACA"}), {}, {.device = devices.back().id});
  CHECK(index.device() == devices.back().id);
  CHECK(index.download().count("TTA") == 1);
  int current = -1;
  must(cudaGetDevice(&current));
  CHECK(current == devices.front().id);
}

}  // namespace
}  // namespace test
