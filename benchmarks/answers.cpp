#include "answers.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "device.hpp"
#include "report.hpp"

namespace haystack::bench {
namespace {

template <class T>
std::vector<T> tail(std::span<const T> array, std::uint64_t first, CopyToHost copy) {
  check(first <= array.size(), "an offset lies past the end of its array");
  std::vector<T> part(array.size() - first);
  if (!part.empty()) copy(part.data(), array.data() + first, part.size() * sizeof(T));
  return part;
}

/// Makes offsets start at 0, and returns where they did start.
std::uint64_t rebase(std::vector<std::uint64_t>& offsets) {
  const std::uint64_t base = offsets.at(0);
  for (std::uint64_t& offset : offsets) offset -= base;
  return base;
}

auto ask(const Searcher& s, QueryView queries, const CountOptions& o) {
  return s.count(queries, o);
}
auto ask(const Searcher& s, QueryView queries, const LocateOptions& o) {
  return s.locate(queries, o);
}
auto ask(const Searcher& s, QueryView queries, const SmemOptions& o) { return s.smem(queries, o); }
auto ask(const Searcher& s, QueryView queries, const MemOptions& o) { return s.mem(queries, o); }

Measurement keep_from(std::span<const std::uint64_t> counts, std::uint64_t first, CopyToHost copy) {
  Measurement kept;
  kept.answers.counts = tail(counts, first, copy);
  return kept;
}

bool spells(const Hit& hit, std::string_view query, const MatchRule& rule,
            const Sequences& genome) {
  if (hit.sequence >= genome.size()) return false;
  const std::string_view sequence = genome[hit.sequence];
  if (hit.start > sequence.size() || query.size() > sequence.size() - hit.start) return false;
  std::string place(query.size(), 'N');
  copy_strand(place, sequence.substr(hit.start), hit.strand);
  std::uint64_t mismatches = 0;
  for (std::uint64_t i = 0; i < query.size(); ++i) {
    mismatches += rule.matches(encode(query[i]), encode(place[i])) ? 0 : 1;
  }
  return mismatches == hit.mismatches;
}

}  // namespace

void copy_on_host(void* destination, const void* source, std::size_t bytes) {
  std::memcpy(destination, source, bytes);
}

Measurement keep_from(const Results& results, std::uint64_t first, CopyToHost copy) {
  Measurement kept{0, results.matches.size(), results.hits.size(), {}};
  Answers& answers = kept.answers;
  answers.match_offsets = tail(results.match_offsets, first, copy);
  const std::uint64_t first_match = rebase(answers.match_offsets);
  answers.matches = tail(results.matches, first_match, copy);
  if (!results.hits.empty()) {
    answers.hit_offsets = tail(results.hit_offsets, first_match, copy);
    answers.hits = tail(results.hits, rebase(answers.hit_offsets), copy);
  }
  return kept;
}

Measurement measure(const Searcher& searcher, const Batch& batch, std::uint64_t first,
                    const Search& search, unsigned repeats) {
  const QueryView queries = batch.queries.view(first);
  const auto run = [&](const auto& options) {
    auto results = ask(searcher, queries, options);
    const double seconds = median_seconds(repeats, [&](unsigned repeat) {
      results = decltype(results)();
      const auto call = [&] { results = ask(searcher, queries, options); };
      if constexpr (with_cuda) {
        if (searcher.backend() == Backend::cuda) return device_seconds(repeat, call);
      }
      return seconds_of(call);
    });
    Measurement measured = keep_from(results, batch.first_checked - first, copy_on_host);
    measured.seconds = seconds;
    return measured;
  };
  return std::visit(run, search);
}

void check_found(const Answers& answers, const Batch& batch) {
  const std::uint64_t size = batch.queries.size() - batch.first_checked;
  const Results results = answers.results();
  check(answers.counts.size() + results.query_count() == size, "the wrong number of answers");
  const auto was_found = [&](std::uint64_t i) {
    if (!answers.counts.empty()) return answers.counts[i] != 0;
    return !results.matches_of(i).empty() && results.matches_of(i).front().count != 0;
  };
  std::uint64_t missed = 0;
  for (std::uint64_t i = 0; i < size; ++i) missed += was_found(i) ? 0 : 1;
  // The queries come from the genome, but a few have more errors than their search allows.
  check(missed <= size / 50, std::to_string(missed) + " queries were not found");
}

void check_hits(const Answers& answers, const Batch& batch, const Search& search,
                const Sequences& genome, unsigned threads) {
  const Results results = answers.results();
  const MatchRule rule = std::visit([](const auto& options) { return options.rule; }, search);
  for_blocks(results.query_count(), 256, threads, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) {
      for (const Match& match : results.matches_of(i)) {
        const std::string_view part =
            batch.queries[batch.first_checked + i].substr(match.start, match.end - match.start);
        const auto is_right = [&](const Hit& hit) { return spells(hit, part, rule, genome); };
        if (std::ranges::all_of(results.hits_of(match), is_right)) continue;
        check(false, "query " + std::to_string(batch.first_checked + i) + " has a false hit");
      }
    }
  });
}

}  // namespace haystack::bench
