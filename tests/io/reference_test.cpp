#include <haystack/reference.hpp>

#include "api/access.hpp"
#include "io/reference_data.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace haystack {
namespace {

using namespace test;
using detail::Access;
using detail::Section;

/// The packed text, as "name=LETTERS$" for each sequence. Checks the layout on the way.
std::string unpacked(Reference& reference) {
  const detail::IndexArrays arrays = Access::take_arrays(reference);
  detail::IndexShape shape = arrays.shape;
  shape.sa_rate = shape.transform_count = 1;
  for (std::size_t i = 0; i <= detail::section_number(Section::text); ++i) {
    CHECK(arrays.sections.at(i).size == detail::section_bytes(shape).at(i));
    CHECK(reinterpret_cast<std::uintptr_t>(arrays.sections.at(i).data) % 64 == 0);
  }
  std::string text;
  const auto* words = arrays.get<detail::SymbolWord>(Section::text);
  for (std::uint64_t i = 0; i < 32 * detail::PackedText::words_for(shape.strand_length); ++i) {
    text += decode(words[i / 32].at(i % 32));
  }
  constexpr std::size_t margin = 32 * detail::PackedText::margin_words;
  CHECK(text.find_first_not_of('$') >= margin);
  CHECK(text.find_last_not_of('$') < margin + shape.strand_length);

  std::string result;
  const auto* starts = arrays.get<std::uint64_t>(Section::sequence_starts);
  const detail::NameTable table(arrays);
  for (std::uint32_t i = 0; i < shape.sequence_count; ++i) {
    const std::string name(detail::names_of(arrays)[i]);
    CHECK(table.find(name) == i);
    result += name + '=' + text.substr(margin + starts[i], starts[i + 1] - starts[i]);
  }
  CHECK(!table.find("absent"));
  return result;
}

TEST_CASE("a reference packs sequences of every length at every offset") {
  Random random(3);
  Reference reference(3);
  std::string expected, fasta;
  for (int i = 0; i < 400; ++i) {
    const std::size_t length = i % 100 == 99 ? 700'000 + i : random.below(100);
    const std::string letters = random.text(length, i % 3 == 0 ? "ACGTNRYSWKMBDHV" : "ACGT");
    const std::string name = std::to_string(i);
    reference.add(name, letters);
    expected.append(name).append("=").append(letters).append("$");
    fasta.append(">").append(name).append("\n").append(letters).append("\n");
  }
  CHECK((unpacked(reference) == expected));

  const Scratch scratch;
  reference.add_file(scratch.write("plain", fasta));
  CHECK((unpacked(reference) == expected));
  reference.add_file(scratch.write("packed", gzipped(fasta)));
  CHECK((unpacked(reference) == expected));
}

TEST_CASE("a reference reads lower case, U and X, and keeps empty sequences") {
  const Scratch scratch;
  Reference reference = Reference::from_file(scratch.write("a", ">a\n>b\nacgUxn\n>c\n"));
  reference.add_file(scratch.write("b", "@d\nRy\n+\nII\n"));
  CHECK(unpacked(reference) == "a=$b=ACGTNN$c=$d=RY$");
}

TEST_CASE("a sequence that is refused leaves the reference as it was") {
  Reference reference;
  reference.add("a", "ACG");
  check_refusal<InputError>([&] { reference.add("b", std::string(70, 'A') + "-"); },
                            "sequence 'b', position 70: '-' is not a base");
  check_refusal<InputError>([&] { reference.add("a", "A"); },
                            "sequence 1: duplicate name 'a', first used at sequence 0");
  check_refusal<InputError>([&] { reference.add("", "A"); }, "empty name");
  check_refusal<InputError>([&] { reference.add("b\nc", "A"); }, "'b\\x0ac' holds white space");
  check_refusal<LimitError>([&] { reference.add(std::string(65'536, 'n'), "A"); }, "65535 bytes");
  const Scratch scratch;
  const fs::path path = scratch.write("late", ">b\n" + std::string(300'000, 'C') + "\n-\n");
  check_refusal<InputError>([&] { reference.add_file(path); }, "late, line 3");
  reference.add("b", "T");
  CHECK(unpacked(reference) == "a=ACG$b=T$");
}

TEST_CASE("a duplicate name is reported with both places") {
  const Scratch scratch;
  const std::string one = scratch.write("one", ">c one\nA\n>c two\nC\n");
  check_refusal<InputError>(
      [&] { Reference::from_file(one); },
      one + ", line 3: duplicate name 'c', first used at " + one + ", line 1");
  const std::string two = scratch.write("two", ">x\nA\n>y\nA\n");
  Reference reference = Reference::from_file(two);
  check_refusal<InputError>([&] { reference.add_file(scratch.write("three", "\n>y\nA\n")); },
                            "three, line 2: duplicate name 'y', first used at " + two + ", line 3");
}

TEST_CASE("a reference needs headers and bases") {
  const Scratch scratch;
  check_refusal<InputError>([&] { Reference::from_file(scratch.write("a", "\nACGT\n>a\nA\n")); },
                            "a, line 2: text before the first header");
  for (const char* text : {"", ">a\n>b\n"}) {
    Reference reference = Reference::from_file(scratch.write("none", text));
    check_refusal<InputError>([&] { Access::take_arrays(reference); },
                              "none: the reference has no bases");
  }
}

TEST_CASE("a reference may reach its limits but not pass them") {
  const Scratch scratch;
  const std::string text = ">a\nACGT\n>b\nACGT\n";
  for (const fs::path& path : {scratch.write("a", text), scratch.write("b", gzipped(text))}) {
    const auto read = [&](const detail::ReferenceData::Settings& settings) {
      Reference reference;
      Access::data_of(reference).settings = settings;
      reference.add_file(path);
      return unpacked(reference);
    };
    CHECK(read({.max_bases = 10, .max_sequences = 2}) == "a=ACGT$b=ACGT$");
    check_refusal<LimitError>([&] { read({.max_bases = 9}); }, "limit of 9 bases");
    check_refusal<LimitError>([&] { read({.max_sequences = 1}); },
                              "line 3: the reference has more");
    check_refusal<OutOfMemoryError>([&] { read({.max_memory = 20}); }, "of host memory");
  }
}

}  // namespace
}  // namespace haystack
