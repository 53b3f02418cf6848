// What a search is, and how its answers are checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <haystack/haystack.hpp>
#include <variant>
#include <vector>

#include "sequences.hpp"

namespace haystack::bench {

using Search = std::variant<CountOptions, LocateOptions, SmemOptions, MemOptions>;

/// A batch, of which the queries from `first_checked` on have their answers checked. The last ones
/// are the telling ones, since a fault anywhere shifts the offsets that lead to them.
struct Batch {
  Sequences queries;
  std::uint64_t first_checked = 0;
};

/// The answers to the checked queries: `counts`, or else the arrays of `Results`.
struct Answers {
  std::vector<std::uint64_t> counts, match_offsets, hit_offsets;
  std::vector<Match> matches;
  std::vector<Hit> hits;

  Results results() const { return {match_offsets, matches, hit_offsets, hits, nullptr}; }
  bool operator==(const Answers&) const = default;
};

struct Measurement {
  double seconds = 0;
  std::uint64_t matches = 0, hits = 0;  ///< Of all queries.
  Answers answers;
};

/// Brings bytes to the host from wherever the results lie.
using CopyToHost = void (*)(void* destination, const void* source, std::size_t bytes);
void copy_on_host(void* destination, const void* source, std::size_t bytes);

/// The results of the queries from `first` on.
Measurement keep_from(const Results& results, std::uint64_t first, CopyToHost copy);

/// Times whole calls for the queries of `batch` from `first` on, after one to warm up.
Measurement measure(const Searcher& searcher, const Batch& batch, std::uint64_t first,
                    const Search& search, unsigned repeats);

/// Throws unless nearly every query was found.
void check_found(const Answers& answers, const Batch& batch);

/// Throws unless each hit spells its match in the genome.
void check_hits(const Answers& answers, const Batch& batch, const Search& search,
                const Sequences& genome, unsigned threads);

}  // namespace haystack::bench
