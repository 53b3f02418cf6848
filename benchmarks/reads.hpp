// Queries drawn from a genome.
#pragma once

#include <cstdint>
#include <span>

#include "texts.hpp"

namespace haystack::bench {

inline constexpr std::uint64_t read_length = 150;
inline constexpr double read_error_rate = 0.005;

/// Query `number` is the same in any batch, and on any number of threads.
class ReadSimulator {
 public:
  ReadSimulator(const Sequences& genome, const Source& source)
      : genome_(genome), random_(Random(~source.seed)), threads_(source.threads) {}

  /// Copies a place without N, on either strand, and returns that place.
  Hit draw(std::uint64_t number, std::span<char> read, double error_rate) const;

  /// Draws every sequence of `batch`.
  Sequences fill(Sequences batch, double error_rate) const;

  /// The 20 bases before an NGG, followed by "NGG".
  Sequences guides(std::uint64_t count) const;

  /// A whole sequence, with its gaps, as a batch of one.
  Sequences chromosome(std::uint64_t sequence, double error_rate) const;

 private:
  const Sequences& genome_;
  Random random_;
  unsigned threads_;
};

}  // namespace haystack::bench
