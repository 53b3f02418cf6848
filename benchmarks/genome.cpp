// The genome workload. Of its bases, 40% are interspersed repeats, 4% duplications, 2% satellite
// arrays and 5% N; two sequences share one long exact copy, and the rest is unique.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "texts.hpp"

namespace haystack::bench {
namespace {

constexpr double duplication_share = 0.04, satellite_share = 0.02, gap_share = 0.05;
/// Those three overwrite the background, which therefore has more than its final share of repeats.
constexpr double background_share = 1 - duplication_share - satellite_share - gap_share;

struct RepeatClass {
  std::uint64_t length;
  double share;
  /// Per family. A smaller genome has fewer families, and so is no easier to search.
  std::uint64_t copies;
};
constexpr std::array repeat_classes{RepeatClass{300, 0.15, 15'000},
                                    RepeatClass{6'000, 0.25, 2'500}};

std::uint64_t part_of(std::uint64_t size, double share) {
  return static_cast<std::uint64_t>(static_cast<double>(size) * share);
}

/// The longest of the 24 is five times the shortest, as in a human.
std::vector<std::uint64_t> chromosome_offsets(std::uint64_t size) {
  std::vector<std::uint64_t> offsets{0};
  for (std::uint64_t i = 0; i < 24; ++i) offsets.push_back(offsets.back() + 115 - 4 * i);
  const std::uint64_t total = offsets.back();
  for (std::uint64_t& offset : offsets) offset = size * offset / total;
  return offsets;
}

/// Unique stretches and diverged copies of the repeat families, in turn.
class Background {
 public:
  Background(std::uint64_t size, Random random) {
    for (const RepeatClass& repeats : repeat_classes) {
      const std::uint64_t copies = part_of(size, repeats.share) / repeats.length;
      families_.emplace_back(std::max<std::uint64_t>(copies / repeats.copies, 1), repeats.length);
      fill_random(families_.back().letters(), random);
    }
  }

  void write(std::span<char> letters, Random random) const {
    constexpr RepeatClass small = repeat_classes[0], large = repeat_classes[1];
    constexpr double small_rate = small.share / small.length;
    constexpr double rate = small_rate + large.share / large.length;
    constexpr double mean_gap = (background_share - small.share - large.share) / rate;
    const auto take = [&](std::uint64_t length) {
      const std::span<char> part = letters.first(std::min(length, letters.size()));
      letters = letters.subspan(part.size());
      return part;
    };
    while (!letters.empty()) {
      fill_random(take(random.below(static_cast<std::uint64_t>(2 * mean_gap))), random);
      const Sequences& families = families_[random.between(0, rate) < small_rate ? 0 : 1];
      const std::string_view family = families[random.below(families.size())];
      const std::span<char> copy = take(family.size());
      copy_strand(copy, family, random_strand(random));
      substitute(copy, random.between(0.02, 0.25), random);
    }
  }

 private:
  std::vector<Sequences> families_;
};

/// Writes the long features, none over another.
class Features {
 public:
  Features(Sequences& genome, Random random) : genome_(genome), random_(random) {}

  void add_exact_copy() {
    const std::uint64_t length = std::min<std::uint64_t>(3'000'000, genome_.bases() / 200);
    const std::uint64_t source = genome_.start(22), target = genome_.start(23);
    taken_[source] = source + length;
    taken_[target] = target + length;
    copy_strand(genome_.letters().subspan(target, length), genome_[22], Strand::forward);
  }

  void add_gaps() {
    add(gap_share, 10'000, 10'000'000, [](std::span<char> run) { std::ranges::fill(run, 'N'); });
  }

  /// Each array has its own variant of the unit, and its copies differ a little from that.
  void add_satellites() {
    std::string unit(171, 'N');
    fill_random(unit, random_);
    add(satellite_share, 100'000, 3'000'000, [&](std::span<char> array) {
      std::string variant = unit;
      substitute(variant, random_.between(0.02, 0.2), random_);
      for (std::uint64_t i = 0; i < array.size(); i += variant.size()) {
        std::copy_n(variant.data(), std::min(variant.size(), array.size() - i), &array[i]);
      }
      substitute(array, random_.between(0.002, 0.02), random_);
    });
  }

  void add_duplications() {
    add(duplication_share, 10'000, 200'000, [&](std::span<char> copy) {
      const std::span<char> source = reserve(copy.size());
      copy_strand(copy, {source.data(), source.size()}, random_strand(random_));
      substitute(copy, random_.between(0, 0.02), random_);
    });
  }

 private:
  /// Lengths are spread evenly on a logarithmic scale, and capped to suit a small genome.
  void add(double share, double shortest, double longest,
           const std::function<void(std::span<char>)>& write) {
    for (std::uint64_t left = part_of(genome_.bases(), share); left > 0;) {
      const double drawn = shortest * std::pow(longest / shortest, random_.between(0, 1));
      const std::uint64_t length =
          std::min({static_cast<std::uint64_t>(drawn), left, genome_.bases() / 200});
      write(reserve(length));
      left -= length;
    }
  }

  std::span<char> reserve(std::uint64_t length) {
    for (;;) {
      const std::uint64_t start = random_.below(genome_.bases() - length), end = start + length;
      if (genome_.sequence_at(start) != genome_.sequence_at(end - 1)) continue;
      const auto next = taken_.lower_bound(end);
      if (next != taken_.begin() && std::prev(next)->second > start) continue;
      taken_[start] = end;
      return genome_.letters().subspan(start, length);
    }
  }

  Sequences& genome_;
  Random random_;
  std::map<std::uint64_t, std::uint64_t> taken_;  ///< The end of each feature, by its start.
};

}  // namespace

Sequences generate_genome(std::uint64_t size, Random random, unsigned threads) {
  Sequences genome(chromosome_offsets(size));
  const Background background(size, random.stream(0));
  for_blocks(size, 1 << 21, threads, [&](std::uint64_t begin, std::uint64_t end) {
    background.write(genome.letters().subspan(begin, end - begin), random.stream(1).stream(begin));
  });
  Features features(genome, random.stream(2));
  features.add_exact_copy();
  features.add_gaps();
  features.add_satellites();
  features.add_duplications();
  return genome;
}

}  // namespace haystack::bench
