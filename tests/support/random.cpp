#include "support/random.hpp"

#include <algorithm>

#include "support/oracle.hpp"

namespace test {
namespace {

constexpr std::string_view mostly_bases = "ACGTACGTACGTACGTACGTACGTACGTACGTACGTNNRYSWKMBDHV";

std::string fibonacci(std::size_t length) {
  std::string shorter = "A";
  std::string longer = "AC";
  while (longer.size() < length) longer.swap(shorter.insert(0, longer));
  return longer.substr(0, length);
}

/// Runs of every short period, each ended by letters on either side of the one that would go on.
std::string broken_runs(Random& random, std::size_t length) {
  std::string text;
  for (std::size_t round = 0; text.size() < length; ++round) {
    const std::string unit = Random(round % 20).text(round % 20 + 1, "ACGTN");
    text += repeated(unit, random.between(25, 70));
    text += random.text(random.below(3));
  }
  return text;
}

}  // namespace

// SplitMix64.
std::uint64_t Random::below(std::uint64_t bound) {
  std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return (bits ^ bits >> 31) % bound;
}

std::string Random::text(std::size_t length, std::string_view alphabet) {
  std::string result(length, ' ');
  for (char& letter : result) letter = alphabet[below(alphabet.size())];
  return result;
}

std::string Random::mutated(std::string text, std::size_t times, std::string_view alphabet) {
  for (; times > 0 && !text.empty(); --times) {
    text[below(text.size())] = alphabet[below(alphabet.size())];
  }
  return text;
}

std::string Random::excerpt(const Strings& sequences, std::size_t length) {
  const std::string* source = &sequences[below(sequences.size())];
  for (int tries = 0; tries < 3 && source->size() < length; ++tries) {
    const std::string& other = sequences[below(sequences.size())];
    if (other.size() > source->size()) source = &other;
  }
  length = std::min(length, source->size());
  const std::size_t last = source->size() - length;
  const std::size_t start = one_in(3) ? last * below(2) : between(0, last);
  const std::string part = source->substr(start, length);
  return one_in(3) ? oracle::reverse_complement(part) : part;
}

std::string Random::stretch(const Strings& earlier, std::size_t length, std::string_view alphabet) {
  switch (below(10)) {
    case 0:
      return excerpt(earlier, length);
    case 1:
      return mutated(excerpt(earlier, length), 1 + length / 40, alphabet);
    case 2:
      return repeated(text(between(1, 20), alphabet), length / 2 + 1);
    case 3:
      return repeated(text(1, "NNAT"), length / 4 + 1);
    default:
      return text(length, alphabet);
  }
}

Strings Random::genome(std::size_t bases) {
  const auto alphabet = pick<std::string_view>(
      {"ACGT", "ACGT", "ACGT", "ACGT", "AT", "AC", "ACGTN", mostly_bases, oracle::letters});
  const auto longest_stretch = pick<std::size_t>({8, 60, 400, 400});
  const auto stretches_per_sequence = pick<std::size_t>({1, 4, 20});
  Strings sequences(between(1, 2));
  sequences.back() = text(1, alphabet);
  for (std::size_t total = 1; total < bases;) {
    std::string next =
        stretch(sequences, between(1, std::min(longest_stretch, bases - total)), alphabet);
    if (one_in(10)) next = mutated(next, 1, oracle::letters);
    total += next.size();
    sequences.back() += next;
    if (!one_in(stretches_per_sequence)) continue;
    if (one_in(6) && total + sequences.back().size() <= bases) {
      total += sequences.back().size();
      sequences.push_back(sequences.back());
    }
    while (one_in(4)) sequences.push_back(text(below(3), alphabet));
    sequences.emplace_back();
  }
  return sequences;
}

std::string Random::query(const Strings& genome, std::size_t length) {
  switch (below(10)) {
    case 0:
      return text(below(std::min<std::size_t>(length, 12) + 1), mostly_bases);
    case 1: {
      const std::string first = excerpt(genome, length / 2);
      return first + excerpt(genome, length / 2);
    }
    case 2: {  // Across the join of two sequences, with a letter for the separator or without.
      const std::size_t i = below(genome.size());
      const std::string& first = genome[i];
      return first.substr(first.size() - std::min(first.size(), length / 2)) + text(below(2)) +
             genome[(i + 1) % genome.size()].substr(0, length / 2);
    }
    case 3: {
      const std::string part = excerpt(genome, length);
      return mutated(part, between(1, 4), oracle::letters);
    }
    case 4:
    case 5:
      return excerpt(genome, length);
    default: {
      const std::string part = excerpt(genome, length);
      return mutated(part, between(1, 6));
    }
  }
}

std::string repeated(std::string_view unit, std::size_t length) {
  std::string text;
  while (text.size() < length) text += unit;
  return text.substr(0, length);
}

std::vector<NamedGenome> hard_genomes(std::size_t bases) {
  Random random(bases);
  const std::string left = random.text(100);
  const std::string right = random.text(100);
  const std::string half = random.text(bases / 2);
  Strings reads(bases / 20);
  for (std::string& read : reads) read = random.text(20);
  return {
      {"random", {random.text(bases)}},
      {"every symbol", {random.text(bases, oracle::letters)}},
      {"one huge N run", {left + std::string(bases, 'N') + right}},
      {"poly-A", {std::string(bases, 'A')}},
      {"a microsatellite", {repeated("AT", bases)}},
      {"an exact satellite", {repeated(random.text(171), bases)}},
      {"broken runs", {broken_runs(random, bases)}},
      {"a Fibonacci string", {fibonacci(bases)}},
      {"a palindrome", {half + oracle::reverse_complement(half)}},
      {"64 identical genomes", Strings(64, random.text(bases / 64))},
      {"20-base sequences", reads},
      {"identical 20-base sequences", Strings(bases / 20, random.text(20))},
  };
}

}  // namespace test
