#include <cstring>
#include <haystack/haystack.hpp>

#include "api/access.hpp"
#include "index/file.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace haystack {
namespace {

using namespace test;
using detail::Access;
using detail::Section;
using Bytes = std::vector<std::byte>;

Resources on_cpu() { return {.backend = Backend::cpu, .threads = 1}; }
constexpr OpenOptions trusting{.checksum = false, .threads = 1};
constexpr std::size_t version_at = 8, shape_at = 16, header_checksum_at = 124, header_bytes = 128;

Index small_index(bool forward_only) {
  Random random(4);
  Reference reference(1);
  reference.add("a", random.text(700, "ACGT"));
  reference.add("empty", "");
  reference.add("b", random.text(200, "ACGTACGTNRYSWKMBDHV"));
  return Index::build(std::move(reference), {forward_only, 5}, on_cpu());
}

void open_copy(std::span<const std::byte> bytes, const OpenOptions& options = {.threads = 1}) {
  Index::from_bytes(bytes, options);
}

/// All that an index answers, in one string.
std::string answers_of(const Index& index) {
  std::string answers;
  for (std::uint32_t i = 0; i < index.sequence_count(); ++i) {
    answers += index.extract(i, 0, index.sequence_length(i)) + '\n';
  }
  for (const Hit& hit : index.locate("NN", {.rule = MatchRule::iupac()})) {
    answers += std::to_string(hit.sequence) + ':' + std::to_string(hit.start) + ' ';
  }
  return answers + std::to_string(index.count("ACG"));
}

TEST_CASE("an index is the same after a file and after bytes") {
  const Scratch scratch;
  for (const bool forward_only : {false, true}) {
    const Index index = small_index(forward_only);
    index.save(scratch.folder() / "index");
    const Index opened = Index::open(scratch.folder() / "index");
    CHECK(fs::file_size(scratch.folder() / "index") == index.size_in_bytes());
    CHECK((opened.to_bytes() == index.to_bytes()));
    CHECK(answers_of(opened) == answers_of(index));
    CHECK(answers_of(Index::from_bytes(index.to_bytes())) == answers_of(index));
  }
}

TEST_CASE("every truncation is refused, with or without the checksum") {
  for (const bool forward_only : {false, true}) {
    Bytes bytes = small_index(forward_only).to_bytes();
    REQUIRE(bytes.size() > 3000);
    for (std::size_t size = 1; size < bytes.size(); ++size) {
      const auto start = std::span(bytes).first(size);
      check_refusal<IndexFormatError>([&] { open_copy(start); }, "is cut short");
      check_refusal<IndexFormatError>([&] { open_copy(start, trusting); }, "is cut short");
    }
    bytes.emplace_back();
    check_refusal<IndexFormatError>([&] { open_copy(bytes, trusting); }, "is damaged");
  }
  const Scratch scratch;
  check_refusal<IndexFormatError>([&] { Index::open(scratch.write("none", "")); }, "is empty");
}

TEST_CASE("every changed byte is refused") {
  Random random(5);
  for (const bool forward_only : {false, true}) {
    const Bytes whole = small_index(forward_only).to_bytes();
    for (std::size_t at = 0; at < whole.size(); ++at) {
      Bytes bytes = whole;
      bytes[at] ^= static_cast<std::byte>(2 + random.below(254));
      check_refusal<IndexFormatError>([&] { open_copy(bytes); },
                                      at < version_at       ? "is not a haystack index"
                                      : at < version_at + 4 ? "is from a newer version"
                                                            : "is damaged");
    }
  }
}

TEST_CASE("without the checksum, verify refuses every change that could alter an answer") {
  Random random(6);
  for (const bool forward_only : {false, true}) {
    const Index index = small_index(forward_only);
    const Bytes whole = index.to_bytes();
    const std::string expected = answers_of(index);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < whole.size(); ++at) {
      Bytes bytes = whole;
      bytes[at] ^= static_cast<std::byte>(1 << random.below(8));
      try {
        const Index changed = Index::from_bytes(bytes, trusting);
        changed.verify(on_cpu());
        CHECK_MESSAGE((answers_of(changed) == expected), "byte ", at);
      } catch (const IndexFormatError&) {
        ++refused;
      }
    }
    // The rest is names and padding.
    CHECK(refused > whole.size() * 8 / 10);
  }
}

TEST_CASE("sizes and offsets are checked even under a checksum that fits them") {
  const Index index = small_index(false);
  const Bytes whole = index.to_bytes();
  const auto check_refused_with = [&](std::size_t at, std::uint64_t value) {
    INFO("byte ", at, " = ", value);
    Bytes bytes = whole;
    std::memcpy(&bytes[at], &value, sizeof value);
    const auto sum = static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), header_checksum_at));
    std::memcpy(&bytes[header_checksum_at], &sum, sizeof sum);
    check_refusal<IndexFormatError>([&] { open_copy(bytes, trusting); }, " is ");
  };
  for (const std::uint64_t huge : {1ULL << 32, 1ULL << 61, ~0ULL}) {
    for (std::size_t word = 0; word < 8; ++word) check_refused_with(shape_at + 8 * word, huge);
    // The four sequence starts, and after their padding the four name offsets.
    for (const std::size_t word : {0, 1, 2, 3, 8, 9, 10, 11}) {
      check_refused_with(header_bytes + 8 * word, huge);
    }
  }
}

// Long names make a section of that size from pages that are never touched.
TEST_CASE("a section of over 4 GiB survives saving" * doctest::test_suite("large")) {
  constexpr std::uint32_t count = 65'540;
  constexpr std::uint64_t name_bytes = count * limits::name_length;
  const Scratch scratch;
  skip_unless(!sanitized && fs::space(scratch.folder()).available > 2 * name_bytes,
              "9 GB of room in TMPDIR, and a build without sanitizers");
  Reference reference(1);
  for (std::uint32_t i = 1; i <= count; ++i) {
    reference.add(std::to_string(i), i == count ? "CCGATTACA" : "C");
  }
  detail::IndexArrays arrays = Access::arrays_of(Index::build(std::move(reference), {}, on_cpu()));
  const auto memory = detail::Memory::host();
  const auto names = memory->allocate<char>(name_bytes);
  const auto offsets = memory->allocate<std::uint64_t>(count + 1);
  for (std::uint64_t i = 0; i <= count; ++i) offsets.data[i] = i * limits::name_length;
  names.data[name_bytes - 1] = 'z';
  arrays.set(Section::names, names);
  arrays.set(Section::name_offsets, offsets);
  arrays.shape.name_bytes = name_bytes;
  detail::save_index(arrays, scratch.folder() / "large");

  const Index index = Index::open(scratch.folder() / "large");
  CHECK(index.size_in_bytes() > std::uint64_t{1} << 32);
  CHECK(index.sequence_name(count - 1).back() == 'z');
  CHECK((index.locate("GATTACA") == std::vector<Hit>{{2, count - 1, Strand::forward, 0}}));
}

}  // namespace
}  // namespace haystack
