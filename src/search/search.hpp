// The searches, on any executor. docs/design.md explains them.
#pragma once

#include <cstdint>
#include <optional>

#include "search/find_mems.hpp"
#include "search/find_patterns.hpp"
#include "search/find_smems.hpp"
#include "search/rule_extension.hpp"
#include "search/write_pages.hpp"

namespace haystack::detail {

inline SearchInput input_for(const IndexParts& index, const Batch& batch, const MatchRule& rule) {
  SearchInput input{};
  input.index = index;
  input.batch = batch;
  input.rules[0] = tabulate(rule, index.symbols_present, false);
  input.rules[1] = tabulate(rule, index.symbols_present, true);
  return input;
}

template <class Executor>
void count_chunk(Executor& executor, const IndexParts& index, const ChunkView& chunk,
                 const Request& request, std::uint64_t* counts) {
  const PackedBatch packed = pack_batch(executor, chunk);
  const SearchInput input = input_for(index, packed.batch, request.rule);
  find_patterns(executor, input, acts_as_exact(input.rules[0], packed.has_ambiguity),
                request.mismatches, StoreCounts{counts});
}

template <class Executor>
void search_chunk(Executor& executor, const IndexParts& index, const ChunkView& chunk,
                  const Request& request, const PageSink& sink) {
  const PackedBatch packed = pack_batch(executor, chunk);
  const SearchInput input = input_for(index, packed.batch, request.rule);
  const bool exact = acts_as_exact(input.rules[0], packed.has_ambiguity);

  const auto write = [&]<class Walk>(SecondSearch<Walk> again, const SeedList& list) {
    const Stacks stacks(executor, request.max_hits != 0 ? list.count * again.plan.tasks() : 0,
                        again.input);
    again.lanes = stacks.lanes;
    write_pages(executor, again, request, list, chunk.first_query, sink);
  };
  const auto write_matches = [&](const SeedList& list) {
    std::optional<UploadedScheme> uploaded;
    if (!exact || request.mismatches != 0)
      uploaded.emplace(executor, request.mismatches, list.count);
    write(SecondSearch<PatternWalk>{input, uploaded ? uploaded->scheme : Scheme{}, 0, nullptr},
          list);
  };

  const Demand demand{request.min_length, request.min_occurrences};
  if (request.kind == Request::Kind::pattern) {
    const auto seeds = executor.template scratch<Seed>(chunk.queries);
    find_patterns(executor, input, exact, request.mismatches, StoreSeeds{seeds.data});
    write_matches({seeds.data, seeds.size, 0, packed.batch.size - 1, true});
  } else if (request.kind == Request::Kind::mem) {
    find_mems(executor, input, packed, request.min_length, [&](const SeedList& list) {
      write(SecondSearch<MemWalk>{input, {false}, 0, nullptr}, list);
    });
  } else if (exact) {
    find_smems<Extension>(executor, input, packed, demand, write_matches);
  } else {
    find_smems<RuleExtension>(executor, input, packed, demand, write_matches);
  }
}

}  // namespace haystack::detail
