// The texts to index. Each is a function of its size and its seed alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sequences.hpp"

namespace haystack::bench {

/// The text that a subcommand works on: generated, unless `fasta` is given.
struct Source {
  std::string kind = "genome";
  std::uint64_t size = 100'000'000;
  std::uint64_t seed = 1;
  std::string fasta{};
  unsigned threads = default_threads();

  Sequences load() const;
  std::string description() const;
};

inline constexpr std::uint64_t smallest_text = 100'000;

/// "genome", "random", and then the texts that are hard for a suffix sorter.
std::vector<std::string> text_kinds();

/// 24 sequences with the repeats and the gaps of a human assembly.
Sequences generate_genome(std::uint64_t size, Random random, unsigned threads);

}  // namespace haystack::bench
