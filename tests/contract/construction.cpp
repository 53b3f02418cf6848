// Suffix arrays, transforms and whole indexes, and the check of an index against its text.
#include <algorithm>
#include <cstddef>
#include <cstring>

#include "api/access.hpp"
#include "support/scenario.hpp"

#if HAYSTACK_HAS_DIVSUFSORT
#include <divsufsort.h>
#endif

namespace test {
namespace {

using namespace haystack;
using detail::Access;
using detail::Section;

std::string joined(const Strings& sequences) {
  std::string text;
  for (const std::string& sequence : sequences) text += sequence;
  return text;
}

void check_stages(const std::string& text, std::vector<std::uint64_t> suffixes) {
  CHECK(suffix_array(text, resources()) == suffixes);
  suffixes.insert(suffixes.begin(), text.size());
  const bool same_transform = bwt(text, resources()) == oracle::bwt(text + '$', suffixes);
  CHECK(same_transform);
}

/// Requires the oracle's transform, and the bytes that one CPU thread builds in one range.
void check_index(const Strings& genome, const BuildOptions& options, const Tuning& tuning,
                 unsigned threads) {
  INFO("forward_only ", options.forward_only, ", sa_rate ", options.sa_rate, ", ",
       describe(tuning));
  const Index index = build(genome, options, tuning, resources(threads));
  const std::string text = oracle::Genome(genome, options.forward_only).text();
  const std::string transform = oracle::bwt(text, oracle::suffix_array(text));
  const IndexView view = index.view();
  REQUIRE(view.rows() == text.size());
  std::uint64_t row = 0;
  while (row < text.size() && decode(view.bwt_at(row)) == transform[row]) ++row;
  REQUIRE(row == text.size());

  const Index baseline = build(genome, options, {}, {.backend = Backend::cpu, .threads = 1});
  REQUIRE(index.to_bytes() == baseline.to_bytes());
  REQUIRE_NOTHROW(index.verify(resources(threads)));
}

TEST_CASE("the suffix array and the transform of a word") {
  CHECK(suffix_array("GATTACA", resources()) == std::vector<std::uint64_t>{6, 4, 1, 5, 0, 3, 2});
  CHECK(bwt("gauuaca", resources()) == "ACTGA$TA");
  CHECK(bwt("N", resources()) == "N$");
}

TEST_CASE("suffix arrays and transforms equal the oracle's") {
  for (const std::uint64_t seed : seeds(60)) {
    Random random(seed);
    const std::string text = joined(random.genome(random.between(1, random.pick({70, 3000}))));
    INFO("seed ", seed, ": ", text);
    check_stages(text, oracle::suffix_array(text));
  }
}

#if HAYSTACK_HAS_DIVSUFSORT
TEST_CASE("suffix arrays and transforms of hard texts equal libdivsufsort's") {
  for (const NamedGenome& genome : hard_genomes(1000 + scaled(150'000))) {
    INFO(genome.name);
    const std::string text = joined(genome.sequences);
    std::vector<saidx_t> suffixes(text.size());
    REQUIRE(divsufsort(oracle::codes_of(text).data(), suffixes.data(),
                       static_cast<saidx_t>(text.size())) == 0);
    check_stages(text, {suffixes.begin(), suffixes.end()});
  }
}
#else
TEST_CASE("suffix arrays against libdivsufsort, which is not installed" * doctest::skip()) {}
#endif

TEST_CASE("an index has the same bytes however and wherever it is built") {
  for (const std::uint64_t seed : seeds(100)) {
    Random random(seed);
    const Scenario scenario{seed, random.genome(random.between(1, random.pick({30, 500, 4000})))};
    INFO(scenario);
    const BuildOptions options = random_options(random);
    const Tuning tuning = random_tuning(random, scenario);
    check_index(scenario.genome, options, tuning, random.pick({1, 2, 5}));
  }
}

TEST_CASE("hard texts are indexed rightly in many ranges") {
  const std::uint64_t bases = 1000 + scaled(16'000);
  std::vector<NamedGenome> genomes = hard_genomes(bases);
  genomes.push_back({"empty sequences", Strings(bases / 4)});
  genomes.back().sequences[bases / 8].push_back('A');
  Random random(1);
  for (const NamedGenome& genome : genomes) {
    INFO(genome.name);
    const Tuning tuning{.range_suffixes = 300 + bases / random.between(2, 12),
                        .label_planes = static_cast<unsigned>(random.between(1, 8)),
                        .scramble = true};
    check_index(genome.sequences, {.forward_only = random.one_in(3)}, tuning, 3);
  }
}

TEST_CASE("a build that is large enough to share among threads has the same bytes") {
  const Strings genome = Random(4).genome(1000 + scaled(400'000));
  const Index baseline = build(genome, {}, {}, {.backend = Backend::cpu, .threads = 1});
  const Index index =
      build(genome, {}, {.range_suffixes = 300'000, .scramble = true}, resources(4));
  CHECK(index.to_bytes() == baseline.to_bytes());
  CHECK_NOTHROW(index.verify(resources(4)));
}

TEST_CASE("an index gives back its names and text, also from its bytes") {
  for (const std::uint64_t seed : seeds(12)) {
    INFO("seed ", seed);
    Random random(seed);
    const Strings genome = random.genome(300);
    const BuildOptions options = random_options(random);
    const std::vector<std::byte> bytes = build(genome, options).to_bytes();
    const Index index = Index::from_bytes(bytes);
    CHECK(index.size_in_bytes() == bytes.size());
    CHECK(index.forward_only() == options.forward_only);
    CHECK(index.sa_rate() == options.sa_rate);
    CHECK(index.base_count() == joined(genome).size());
    CHECK(!index.find_sequence("s").has_value());
    REQUIRE(index.sequence_count() == genome.size());
    for (std::uint32_t i = 0; i < genome.size(); ++i) {
      CHECK(index.sequence_name(i).substr(1) == std::to_string(i));
      CHECK(index.find_sequence(index.sequence_name(i)) == i);
      CHECK(index.extract(i, 0, index.sequence_length(i)) == genome[i]);
      const std::uint64_t end = random.between(0, genome[i].size());
      const std::uint64_t start = random.between(0, end);
      CHECK(index.extract(i, start, end) == genome[i].substr(start, end - start));
    }
  }
}

struct Damage {
  std::string what;
  Section section;
  std::size_t byte;
};

/// With the lowest bit of one byte flipped.
Index damaged(const Index& index, const Damage& damage, unsigned transform) {
  detail::IndexArrays arrays = Access::arrays_of(index);
  const auto& section = arrays.sections.at(detail::section_number(damage.section, transform));
  REQUIRE(damage.byte < section.size);
  const auto copy = detail::Memory::host()->allocate<std::byte>(section.size);
  std::memcpy(copy.data, section.data, section.size);
  copy.data[damage.byte] ^= std::byte{1};
  arrays.set(damage.section, copy, transform);
  return Access::index_of(arrays);
}

TEST_CASE("verify finds one wrong bit in any array") {
  using namespace detail;
  const std::vector<Damage> damages{
      {"a base of the text", Section::text, (PackedText::margin_words + 5) * sizeof(SymbolWord)},
      {"a symbol of the transform", Section::blocks, 7 * sizeof(RankBlock)},
      {"a sample's mark", Section::blocks, 7 * sizeof(RankBlock) + offsetof(RankBlock, sampled)},
      {"a block's count", Section::blocks, 7 * sizeof(RankBlock) + offsetof(RankBlock, counts)},
      {"a superblock's count", Section::base_rows, 5 * sizeof(std::uint64_t)},
      {"a count that is far out", Section::base_rows, 5 * sizeof(std::uint64_t) + 5},
      {"a link", Section::links, 70 * sizeof(BlockLinks)},
      {"a rare total", Section::superblocks, sizeof(Superblock)},
      {"a total of samples", Section::superblocks,
       sizeof(Superblock) + offsetof(Superblock, samples)},
      {"a rare symbol", Section::rare_blocks, sizeof(RareBlock) + 3 * sizeof(std::uint64_t)},
      {"a rare count", Section::rare_blocks, sizeof(RareBlock) + offsetof(RareBlock, before)},
      {"a sample", Section::samples, 24},
  };
  Random random(1);
  const Strings genome{random.text(20'000), random.mutated(random.text(20'000), 400, "NRYK")};
  for (const bool forward_only : {false, true}) {
    const Index index = build(genome, {forward_only, 4});
    REQUIRE_NOTHROW(index.verify(resources()));
    for (const Damage& damage : damages) {
      INFO(damage.what, ", forward_only ", forward_only);
      const bool second = forward_only && damage.section != Section::text;
      const Index wrong = damaged(index, damage, second ? 1 : 0);
      CHECK_THROWS_AS(wrong.verify(resources()), IndexFormatError);
    }
  }
}

TEST_CASE("verify finds a sound transform of another text") {
  const std::string text = Random(1).text(500);
  std::string rotated = text;
  std::rotate(rotated.begin() + 200, rotated.begin() + 203, rotated.begin() + 220);
  const Index index = build({text});
  const Index other = build({rotated});
  detail::IndexArrays arrays = Access::arrays_of(index);
  const std::size_t number = detail::section_number(Section::text);
  arrays.sections.at(number) = Access::arrays_of(other).sections.at(number);
  CHECK_THROWS_AS(Access::index_of(arrays).verify(resources()), IndexFormatError);
}

}  // namespace
}  // namespace test
