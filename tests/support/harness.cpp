#include "support/harness.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <sstream>

#include "api/access.hpp"

namespace test {

using namespace haystack;

namespace {
Backend chosen_backend = Backend::cpu;
}

Backend backend() { return chosen_backend; }
bool on_cuda() { return backend() == Backend::cuda; }

Resources resources(unsigned threads) { return {.backend = backend(), .threads = threads}; }

Resources resources_within(std::uint64_t bytes) {
  Resources within = resources();
  (on_cuda() ? within.max_gpu_memory : within.max_memory) = bytes;
  return within;
}

std::uint64_t scaled(std::uint64_t amount) {
  const char* scale = std::getenv("HAYSTACK_TEST_SCALE");
  const double factor = scale == nullptr ? 1 : std::stod(scale);
  return static_cast<std::uint64_t>(std::max(1.0, factor * static_cast<double>(amount)));
}

std::vector<std::uint64_t> seeds(std::uint64_t rounds) {
  if (const char* seed = std::getenv("HAYSTACK_TEST_SEED")) return {std::stoull(seed)};
  std::vector<std::uint64_t> all(scaled(on_cuda() ? rounds / 4 : rounds));
  std::iota(all.begin(), all.end(), 1);
  return all;
}

Reference reference_of(const Strings& sequences) {
  Reference reference(1);
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    reference.add(std::string("s").append(std::to_string(i)), sequences[i]);
  }
  return reference;
}

Index build(const Strings& sequences, const BuildOptions& options, const Tuning& tuning,
            const Resources& where) {
  return detail::Access::build(reference_of(sequences), options, where, tuning);
}

Searcher prepared_searcher(const Index& index, const Tuning& tuning) {
  Searcher searcher = detail::Access::searcher(index, resources(), tuning);
  searcher.prepare();
  return searcher;
}

Batch::Batch(const Strings& queries, Encoding how, std::size_t lead)
    : bytes(lead, '?'), offsets{lead}, encoding(how) {
  for (const std::string& query : queries) {
    const auto symbols = encoding == Encoding::codes
                             ? oracle::codes_of(query)
                             : std::vector<std::uint8_t>(query.begin(), query.end());
    bytes.insert(bytes.end(), symbols.begin(), symbols.end());
    offsets.push_back(bytes.size());
  }
  bytes.shrink_to_fit();  // So that a sanitizer sees any read past the end.
}

oracle::Hit plain(const Hit& hit) {
  return {hit.sequence, hit.start, hit.strand == Strand::forward ? '+' : '-', hit.mismatches};
}

Answers answers_of(const Results& results) {
  Answers answers(results.query_count());
  if (answers.empty()) return answers;
  REQUIRE(results.match_offsets.front() == 0);
  REQUIRE(results.match_offsets.back() == results.matches.size());
  REQUIRE(std::ranges::is_sorted(results.match_offsets));
  if (!results.hit_offsets.empty()) {
    REQUIRE(results.hit_offsets.size() == results.matches.size() + 1);
    REQUIRE(results.hit_offsets.back() == results.hits.size());
    REQUIRE(std::ranges::is_sorted(results.hit_offsets));
  }
  for (std::size_t query = 0; query < answers.size(); ++query) {
    for (const Match& match : results.matches_of(query)) {
      answers[query].push_back({match.start, match.end, match.count, {}});
      for (const Hit& hit : results.hits_of(match))
        answers[query].back().hits.push_back(plain(hit));
    }
  }
  return answers;
}

void join_page(const Page& page, Answers& answers) {
  REQUIRE(page.first_query <= answers.size());
  REQUIRE(page.first_query + 1 >= answers.size());
  Answers part = answers_of(page);
  if (page.earlier_hits != 0) {
    REQUIRE(!answers.at(page.first_query).empty());
    oracle::Interval& begun = answers[page.first_query].back();
    const oracle::Interval& rest = part.at(0).at(0);
    REQUIRE(Match{rest.start, rest.end, rest.count} == Match{begun.start, begun.end, begun.count});
    REQUIRE(page.earlier_hits == begun.hits.size());
    begun.hits.insert(begun.hits.end(), rest.hits.begin(), rest.hits.end());
    part[0].erase(part[0].begin());
  }
  answers.resize(std::max<std::size_t>(answers.size(), page.first_query + part.size()));
  for (std::size_t i = 0; i < part.size(); ++i) {
    oracle::Answer& answer = answers[page.first_query + i];
    answer.insert(answer.end(), part[i].begin(), part[i].end());
  }
}

std::string describe(const oracle::Answer& answer) {
  std::ostringstream out;
  for (std::size_t i = 0; i < answer.size(); ++i) out << (i == 0 ? "" : "; ") << answer[i];
  return out.str();
}

}  // namespace test

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  doctest::Context context(argc, argv);
  if (std::count(argv, argv + argc, std::string_view("--backend=cuda")) == 0) {
    context.addFilter("test-suite-exclude", "cuda");
  } else if (const haystack::Devices devices = haystack::find_devices(); devices.usable.empty()) {
    std::cout << "skipped: " << devices.problem << '\n';
    return skipped;
  } else {
    test::chosen_backend = haystack::Backend::cuda;
  }
  return context.run();
}
