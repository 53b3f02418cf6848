#include "cases.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace haystack::bench {
namespace {

constexpr std::uint64_t long_read_length = 15'000;

using LazyBatch = std::function<const Batch&()>;

LazyBatch lazy(std::function<Batch()> make) {
  return
      [make = std::move(make), kept = std::make_shared<std::optional<Batch>>()]() -> const Batch& {
        if (!*kept) *kept = make();
        return **kept;
      };
}

/// The longest string that random text of the genome's size holds `hits` times or more.
std::uint64_t length_with_hits(const Sequences& genome, std::uint64_t hits) {
  const double ratio = 2 * static_cast<double>(genome.bases()) / static_cast<double>(hits);
  return static_cast<std::uint64_t>(std::max(std::log2(ratio) / 2, 1.0));
}

/// From 30 bases to 100,000, evenly on a logarithmic scale.
std::uint64_t mixed_length(std::uint64_t query, std::uint64_t longest) {
  const double drawn = 30 * std::pow(100'000 / 30.0, Random(query).between(0, 1));
  return std::min(static_cast<std::uint64_t>(drawn), longest);
}

}  // namespace

std::vector<std::string> case_names() {
  return {"ceiling",    "rows",       "smem",       "smem-hits", "count",      "hits",
          "locate",     "heavy-seed", "long-reads", "mixed",     "chromosome", "chromosome-exact",
          "mismatches", "guides",     "mem"};
}

std::vector<Case> batch_cases(const SearchCommand& command, const Sequences& genome,
                              const ReadSimulator& simulator, bool with_gpu) {
  const auto batch_of = [&, with_gpu](std::uint64_t count, auto make) {
    count = std::max<std::uint64_t>(count, 1);
    const std::uint64_t share = detail::divide_up(count, command.cpu_divisor);
    return lazy(
        [=] { return Batch{make(with_gpu ? count : share), with_gpu ? count - share : 0}; });
  };
  /// `length(i, size)` is the length of query i.
  const auto drawn = [&](std::uint64_t count, double error_rate, auto length) {
    return batch_of(count, [&simulator, error_rate, length](std::uint64_t size) {
      std::vector<std::uint64_t> offsets(size + 1);
      for (std::uint64_t i = 0; i < size; ++i) offsets[i + 1] = offsets[i] + length(i, size);
      return simulator.fill(Sequences(std::move(offsets)), error_rate);
    });
  };
  const auto all = [](std::uint64_t length) { return [=](auto, auto) { return length; }; };
  const auto chromosome = [&](double error_rate) {
    return lazy([&, error_rate] {
      check(command.chromosome < genome.size(), "--chromosome is past the last sequence");
      return Batch{simulator.chromosome(command.chromosome, error_rate)};
    });
  };

  const std::uint64_t long_reads = command.reads * read_length / long_read_length;
  const std::uint64_t longest = genome.bases() / 100;
  const std::uint64_t heavy_length = length_with_hits(genome, command.heavy_hits);
  const auto mixed = [=](std::uint64_t i, auto) { return mixed_length(i, longest); };
  const auto one_heavy = [=](std::uint64_t i, std::uint64_t size) {
    return i + 1 == size ? heavy_length : read_length;
  };
  const auto guides = [&](std::uint64_t size) { return simulator.guides(size); };
  const LazyBatch reads = drawn(command.reads, read_error_rate, all(read_length));
  const SmemOptions seeds{.max_hits = 0};
  return {
      {"smem", "reads", seeds, reads, true},
      {"smem-hits", "reads", SmemOptions{.max_hits = 20}, reads, true},
      {"count", "queries", CountOptions{}, drawn(command.kmers, 0, all(32))},
      // Short patterns, so that nearly all the work is locating rows.
      {"hits", "hits", LocateOptions{.max_hits = 64},
       drawn(command.reads / 5, 0, all(length_with_hits(genome, 64)))},
      {"locate", "reads", LocateOptions{}, drawn(command.reads / 10, 0, all(read_length))},
      {"heavy-seed", "reads", LocateOptions{}, drawn(command.reads / 10, 0, one_heavy)},
      {"long-reads", "bases", seeds, drawn(long_reads, read_error_rate, all(long_read_length))},
      {"mixed", "bases", seeds, drawn(long_reads, read_error_rate, mixed)},
      {"chromosome", "bases", seeds, chromosome(read_error_rate)},
      {"chromosome-exact", "bases", seeds, chromosome(0)},
      {"mismatches", "queries", LocateOptions{.mismatches = 2},
       drawn(command.mismatch_queries, read_error_rate, all(32))},
      {"guides", "guides", CountOptions{.rule = MatchRule::degenerate(), .mismatches = 4},
       batch_of(command.guides, guides)},
  };
}

}  // namespace haystack::bench
