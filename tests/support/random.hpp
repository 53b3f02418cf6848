// Seeded inputs. A seed gives the same ones with any standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace test {

using Strings = std::vector<std::string>;

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t below(std::uint64_t bound);
  /// Both ends included.
  std::uint64_t between(std::uint64_t low, std::uint64_t high) {
    return low + below(high - low + 1);
  }
  bool one_in(std::uint64_t times) { return below(times) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string text(std::size_t length, std::string_view alphabet = "ACGT");
  /// With a letter of `alphabet` written at each of `times` places.
  std::string mutated(std::string text, std::size_t times, std::string_view alphabet = "ACGT");
  /// Up to `length` letters from either strand, often from an end of their sequence.
  std::string excerpt(const Strings& sequences, std::size_t length);

  /// About `bases` letters, one at least: unique text, copies, tandem repeats, runs of N and
  /// ambiguity codes, in sequences of which some are empty, tiny or the same as others.
  Strings genome(std::size_t bases);

  /// Up to `length` letters that match `genome` well, partly or not at all.
  std::string query(const Strings& genome, std::size_t length);

 private:
  std::string stretch(const Strings& earlier, std::size_t length, std::string_view alphabet);

  std::uint64_t state_;
};

std::string repeated(std::string_view unit, std::size_t length);

struct NamedGenome {
  std::string name;
  Strings sequences;
};

/// Texts of about `bases` letters that are hard on a suffix sorter.
std::vector<NamedGenome> hard_genomes(std::size_t bases);

}  // namespace test
