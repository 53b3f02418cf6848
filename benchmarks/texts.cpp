#include "texts.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace haystack::bench {
namespace {

constexpr std::uint64_t block = std::uint64_t{1} << 21;

Sequences randomised(Sequences text, Random random, unsigned threads) {
  for_blocks(text.bases(), block, threads, [&](std::uint64_t begin, std::uint64_t end) {
    Random stream = random.stream(begin);
    fill_random(text.letters().subspan(begin, end - begin), stream);
  });
  return text;
}

/// Repeats the first `period` letters to the end.
Sequences periodic(Sequences text, std::uint64_t period) {
  const std::span<char> letters = text.letters();
  for (; period < letters.size(); period *= 2) {
    std::copy_n(letters.data(), std::min(period, letters.size() - period), &letters[period]);
  }
  return text;
}

Sequences random_text(std::uint64_t size, Random random, unsigned threads) {
  return randomised({1, size}, random, threads);
}

Sequences n_run(std::uint64_t size, Random random, unsigned threads) {
  Sequences text = random_text(size, random, threads);
  std::ranges::fill(text.letters().subspan(size / 20, size / 10 * 9), 'N');
  return text;
}

Sequences poly_a(std::uint64_t size, Random /*random*/, unsigned /*threads*/) {
  Sequences text(1, size);
  std::ranges::fill(text.letters(), 'A');
  return text;
}

Sequences satellite(std::uint64_t size, Random random, unsigned threads) {
  return periodic(random_text(size, random, threads), 171);
}

Sequences fibonacci(std::uint64_t size, Random /*random*/, unsigned /*threads*/) {
  Sequences text(1, size);
  const std::span<char> letters = text.letters();
  letters[0] = 'A';
  letters[1] = 'C';
  // Each word is the last one followed by the one before, which is also its prefix.
  for (std::uint64_t before = 1, last = 2; last < size;
       before = std::exchange(last, last + before)) {
    std::copy_n(letters.data(), std::min(before, size - last), &letters[last]);
  }
  return text;
}

Sequences identical_genomes(std::uint64_t size, Random random, unsigned threads) {
  return periodic(randomised({64, size / 64}, random, threads), size / 64);
}

Sequences short_sequences(std::uint64_t size, Random random, unsigned threads) {
  return randomised({size / 20, 20}, random, threads);
}

struct Kind {
  std::string_view name;
  Sequences (*generate)(std::uint64_t size, Random random, unsigned threads);
};

constexpr std::array kinds{Kind{"genome", generate_genome},
                           Kind{"random", random_text},
                           Kind{"n-run", n_run},
                           Kind{"poly-a", poly_a},
                           Kind{"satellite", satellite},
                           Kind{"fibonacci", fibonacci},
                           Kind{"identical", identical_genomes},
                           Kind{"short", short_sequences}};

}  // namespace

std::vector<std::string> text_kinds() {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

Sequences Source::load() const {
  if (!fasta.empty()) return Sequences::from_file(fasta, threads);
  Sequences text =
      std::ranges::find(kinds, kind, &Kind::name)->generate(size, Random(seed), threads);
  text.number();
  return text;
}

std::string Source::description() const {
  if (!fasta.empty()) return std::filesystem::path(fasta).filename();
  return "generated " + kind + ", " + std::to_string(size) + " bases, seed " + std::to_string(seed);
}

}  // namespace haystack::bench
