#include <haystack/queries.hpp>
#include <utility>
#include <vector>

#include "io/sequence_file.hpp"
#include "support/random.hpp"
#include "support/scratch.hpp"

namespace haystack {
namespace {

using namespace test;
using namespace std::string_literals;
using detail::ReadOptions;
using detail::SequenceFile;
using Named = std::vector<std::pair<std::string, std::string>>;

/// As users read, and cut into blocks and pieces at every kind of place.
constexpr ReadOptions every_way[] = {
    {},
    {.block_bytes = 8},
    {.block_bytes = 11},
    {.threads = 2, .block_bytes = 61, .min_piece_bytes = 1},
    {.threads = 7, .block_bytes = 997, .min_piece_bytes = 3},
};

void read_into(Named& found, SequenceFile& file) {
  detail::Records records;
  for (bool more = true; more; records.assign_tail(records, records.size())) {
    more = file.read_and_parse(records);
    for (std::uint64_t i = 0; i < records.size(); ++i) {
      found.emplace_back(records.name(i), records.sequence(i));
    }
  }
}

Named read_all(const fs::path& path, const ReadOptions& options) {
  Named found;
  SequenceFile file(path, options);
  read_into(found, file);
  return found;
}

Named read_in_shards(const fs::path& path, std::uint64_t shards) {
  Named found;
  const std::uint64_t size = fs::file_size(path);
  for (std::uint64_t i = 0; i < shards; ++i) {
    SequenceFile file(path, {});
    file.select(size * i / shards, size * (i + 1) / shards);
    read_into(found, file);
  }
  return found;
}

void check_reads_as(const std::string& text, const Named& expected) {
  INFO(text);
  const Scratch scratch;
  const fs::path plain = scratch.write("plain.gz", text);
  for (const fs::path& path : {plain, scratch.write("packed.txt", gzipped(text))}) {
    for (const ReadOptions& options : every_way) CHECK(read_all(path, options) == expected);
  }
  for (const std::uint64_t shards : {1, 2, 3, 50}) CHECK(read_in_shards(plain, shards) == expected);
}

template <class Error = InputError>
void check_refused(const std::string& bytes, const std::string& expected) {
  const Scratch scratch;
  const fs::path path = scratch.write("bad", bytes);
  for (const ReadOptions& options : every_way) {
    check_refusal<Error>([&] { read_all(path, options); }, path.string() + ", line " + expected);
  }
  check_refusal<Error>([&] { read_in_shards(path, 1); }, expected);
}

std::string wrapped(const std::string& text, std::size_t width, const std::string& line_end) {
  std::string lines;
  for (std::size_t at = 0; at < text.size(); at += width)
    lines += text.substr(at, width) + line_end;
  return lines;
}

TEST_CASE("files read as their clean forms do") {
  for (const std::string text : {
           ">a\nACGTN\n>b\nGG\n",
           ">a one\nACGTN\n>b\ttwo > @\nGG",
           ">a\r\nACG\r\nTN\r\n>b\r\r\nGG\r",
           "\xEF\xBB\xBF>a\nACGTN\n>b\nGG\n",
           "\n \n\t\r\n> \ta\n\nAC GT\tN \n\n >b \n G\nG\n\n\n",
           "@a\nACGTN\n+\nIIIII\n@b\nGG\n+b\n@+",
           "@a one\nACGTN\n+\nIIIII\n@b\ttwo three\nGG\n+\nII\n",
           "\xEF\xBB\xBF\r\n@a x\r\nAC\r\nGT\r\nN\r\n+\r\n@I\r\n+I \r\n@\r\n\r\n@ b\nGG\n+\n>I\n\n",
       }) {
    check_reads_as(text, {{"a", "ACGTN"}, {"b", "GG"}});
  }
  check_reads_as("ACGU\n\n ac gx\r\nN", {{"ACGU", "ACGU"}, {"acgx", "acgx"}, {"N", "N"}});
}

TEST_CASE("names are kept byte for byte, and may repeat") {
  check_reads_as(">\xC3\xA9|\"%s\0\xFF\nA\n>>\nC\n>>\nG\n"s,
                 {{"\xC3\xA9|\"%s\0\xFF"s, "A"}, {">", "C"}, {">", "G"}});
}

TEST_CASE("records and files may be empty") {
  check_reads_as(">a\n>b\nAC\n>c", {{"a", ""}, {"b", "AC"}, {"c", ""}});
  check_reads_as("@a\n\n+\n\n@b\nAC\n+\nII\n@c\n+", {{"a", ""}, {"b", "AC"}, {"c", ""}});
  for (const std::string text : {"", "\n\r\n \n", "\xEF\xBB\xBF"}) check_reads_as(text, {});
}

TEST_CASE("random files read the same however they are cut") {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const std::size_t width = 2 + random.below(90);
    const std::string end = random.below(2) == 0 ? "\n" : "\r\n";
    Named expected;
    std::string text;
    for (int i = 0; i < 40; ++i) {
      const std::string letters = random.text(1 + random.below(200), "ACGTACGTacgtNRy");
      const std::string name = round % 3 == 2 ? letters : std::to_string(i);
      expected.emplace_back(name, letters);
      text += (round % 3 == 0 ? ">" : round % 3 == 1 ? "@" : "") + name + end;
      if (round % 3 != 2) text += wrapped(letters, width, end);
      if (round % 3 != 1) continue;
      text += '+' + end + wrapped(random.text(letters.size(), "@+>AI#"), width, end);
    }
    check_reads_as(text, expected);
  }
}

TEST_CASE("qualities that imitate records mislead no thread") {
  const std::string letters(120, 'C');
  std::string text = "@real\n" + letters + "\n+\n";
  for (int i = 0; i < 10; ++i) text += "@qq\nACGT\n+\nIIII\n";
  const Scratch scratch;
  const fs::path path = scratch.write("reads", text + text);
  for (const ReadOptions& options : every_way) {
    CHECK(read_all(path, options) == Named(2, {"real", letters}));
  }
  // A shard cannot know, but the one before it finds out.
  check_refusal<InputError>([&] { read_in_shards(path, 3); }, "120 bases but");
}

TEST_CASE("faults are named with their file and line") {
  check_refused(">a\nACGT\n\nAC-GT\n", "4: '-' is not a base");
  check_refused(">a\n1 acgt\n", "2: '1' is not a base");
  check_refused(">a\nMKVLE\n", "2: 'L' is not a base");
  check_refused("ACGT\n>a\n", "2: '>' is not a base");
  check_refused(">a\nAC\0T\n"s, "2: byte 0x00 is not a base");
  check_refused(">a\nA\n> \nA\n", "3: the header has an empty name");
  check_refused(">a\nA\n>", "3: the header has an empty name");
  check_refused(">a\rACGT\r>b\rACGT\r", "1: a carriage return");
  check_refused("ACGTACG\rACGT\r", "1: a carriage return");
  check_refused("@a b\rc\nA\n+\nI\n", "1: a carriage return");
  check_refused("@\nA\n+\nI\n", "1: the header has an empty name");
  check_refused("@a\nACGT\n", "2: the FASTQ record is cut short");
  check_refused("@a\nACGT\n+\n", "3: the FASTQ record is cut short");
  check_refused("@a\nACGT\n@b\nA\n+\nI\n", "3: the FASTQ record before this '@' is cut short");
  check_refused("@a\nACGT\n+\nIII", "4: the FASTQ record has 4 bases but 3 qualities");
  check_refused("@a\nACGT\n+\nIII\n@b\nA\n+\nI\n", "4: the FASTQ record has 4 bases but 3");
  check_refused("@a\nACGT\n+\nIIIII\n", "4: the FASTQ record has 4 bases but 5");
  check_refused("@a\nAC\n+\nII\nII\n", "5: expected the '@'");
  check_refused("@a\nAC\n+\nI\x01\n", "4: a quality is not");
  check_refused("\xFF\xFE>\0a\0"s, "1: the file is UTF-16");
  check_refused("\x28\xB5\x2F\xFD", "1: the file is compressed with zstd");
}

TEST_CASE("a late fault has its true line on every thread and in every shard") {
  for (const std::string record : {">r\nACGT\n\nAC\n", "@r\nACGT\n+\nIIII\n", "A\nC\nG\nT\n"}) {
    std::string text;
    for (int i = 0; i < 300; ++i) text += record;
    text[text.find('T', 250 * record.size())] = '*';
    text[text.find('T', 251 * record.size())] = '.';
    const std::string expected = record[0] == 'A' ? "1004: '*'" : "1002: '*'";
    check_refused(text, expected);
    const Scratch scratch;
    check_refusal<InputError>([&] { read_in_shards(scratch.write("bad", text), 7); }, expected);
  }
}

TEST_CASE("every gzip member is read, and nothing after them is dropped") {
  const std::string first = gzipped(">a\nAC"), second = gzipped("GT\n>b\nTT\n");
  const Scratch scratch;
  const auto read = [&](const std::string& bytes) {
    return read_all(scratch.write("z", bytes), {});
  };
  CHECK(read(first + gzipped("") + second + "\0\0\0"s) == Named{{"a", "ACGT"}, {"b", "TT"}});
  for (std::size_t kept = 1; kept < second.size(); ++kept) {
    check_refusal<InputError>([&] { read(first + second.substr(0, kept)); }, "is truncated");
  }
  check_refusal<InputError>([&] { read(first + "\n>b\nTT\n"); },
                            "line 2: the gzip stream is damaged");
  std::string changed = first;
  changed[changed.size() - 6] ^= 1;
  check_refusal<InputError>([&] { read(changed); }, "the gzip stream is damaged");
}

TEST_CASE("names and queries may reach their limits but not pass them") {
  const std::string name(limits::name_length, 'n');
  const Scratch scratch;
  CHECK(read_all(scratch.write("a", '>' + name + ' ' + name + "\nA\n"), {}) == Named{{name, "A"}});
  check_refused<LimitError>(">a\n>n" + name, "2: the name is longer than the limit of 65535");

  const fs::path path = scratch.write("b", ">a\nACGT\n>b\nACG\nTA\n");
  for (ReadOptions options : every_way) {
    options.max_length = 5;
    CHECK(read_all(path, options).size() == 2);
    options.max_length = 4;
    check_refusal<LimitError>([&] { read_all(path, options); }, "line 3: the query is longer");
    options.max_memory = 8;
    check_refusal<LimitError>([&] { read_all(path, options); }, "line 3: the query is longer");
    options.max_length = 5;
    check_refusal<OutOfMemoryError>([&] { read_all(path, options); }, "line 3: a query of 5 bases");
  }
}

TEST_CASE("QueryReader gives batches of the size asked for") {
  Random random(2);
  const std::string chromosome = random.text(5'000'000, "ACGT");
  const Scratch scratch;
  QueryReader reader(scratch.write(
      "q", ">a\nAC\n>b\nGT\n>c\n>chromosome\n" + wrapped(chromosome, 60, "\n") + ">d\nA"));
  CHECK(reader.read(3).size() == 2);
  CHECK(reader.read(0).name(0) == "c");
  CHECK((reader.read(1).sequence(0) == chromosome));
  CHECK(reader.read().name(0) == "d");
  CHECK(reader.read().size() == 0);
}

TEST_CASE("QueryReader does not read on past a fault") {
  const Scratch scratch;
  QueryReader reader(scratch.write("q", "ACGT\nAC-T\nACGT\n"));
  for (int i = 0; i < 2; ++i) check_refusal<InputError>([&] { reader.read(); }, "line 2");
  check_refusal<FileError>([&] { QueryReader(scratch.folder() / "none").read(); }, "No such file");
  check_refusal<FileError>([&] { QueryReader(scratch.folder()).read(); }, "Is a directory");
}

}  // namespace
}  // namespace haystack
