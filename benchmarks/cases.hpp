// The batches that `haystack-bench search` times.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "answers.hpp"
#include "commands.hpp"

namespace haystack::bench {

struct Case {
  std::string name;
  /// What a rate counts: "bases", "hits", or any other word for the queries.
  std::string unit;
  Search search;
  /// Makes the batch on the first call, and keeps it.
  std::function<const Batch&()> batch;
  /// Whether it is also timed under the small budget, and from host memory.
  bool everywhere = false;
};

/// Every name that `--cases` takes.
std::vector<std::string> case_names();

/// The cases refer to all the arguments. Without a GPU, the batches hold only the CPU's share.
std::vector<Case> batch_cases(const SearchCommand& command, const Sequences& genome,
                              const ReadSimulator& simulator, bool with_gpu);

}  // namespace haystack::bench
