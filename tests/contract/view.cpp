// The view and its cursor against the oracle, and the structures under them past 32 bits.
#include <algorithm>
#include <array>

#include "api/access.hpp"
#include "support/scenario.hpp"

namespace test {
namespace {

using namespace haystack;
using namespace haystack::detail;

constexpr std::uint64_t far = std::uint64_t{1} << 32;

void check_rows(const Strings& genome, const BuildOptions& options) {
  const Index index = build(genome, options);
  const IndexView view = index.view();
  const oracle::Genome naive(genome, options.forward_only);
  const std::string& text = naive.text();
  const std::vector<std::uint64_t> suffixes = oracle::suffix_array(text);
  const std::vector<std::uint8_t> transform = oracle::codes_of(oracle::bwt(text, suffixes));
  REQUIRE(view.rows() == text.size());

  std::array<std::uint64_t, 16> seen{};
  for (std::uint64_t row = 0; row <= text.size(); ++row) {
    INFO("row ", row, " of ", text.size());
    std::array<std::uint64_t, 16> ranks{};
    for (Symbol code = 0; code < 16; ++code) ranks.at(code) = view.rank(row, code);
    REQUIRE(ranks == seen);
    if (row == text.size()) break;
    ++seen.at(transform[row]);
    const std::uint64_t position = suffixes[row];
    REQUIRE(view.bwt_at(row) == transform[row]);
    REQUIRE(suffixes.at(view.lf(row)) == (position + text.size() - 1) % text.size());
    if (text[position] != '$') REQUIRE(plain(view.locate_row(row, 1)) == naive.hit_at(position, 1));
  }
}

TEST_CASE("the rows of a view equal the oracle's") {
  for (const std::uint64_t seed : seeds(32)) {
    INFO("seed ", seed);
    Random random(seed);
    const Strings genome = random.genome(random.between(1, 700));
    check_rows(genome, random_options(random));
  }
}

TEST_CASE("a transform may end before, at or after the edge of a block or a superblock") {
  Random random(1);
  for (const std::uint64_t edge : {block_rows, 2 * block_rows, superblock_rows}) {
    for (const std::uint64_t rows : {edge - 1, edge, edge + 1}) {
      check_rows({random.mutated(random.text(rows - 1), 3, "NV")}, {true, 5});
    }
    check_rows({random.text(edge - 1, oracle::letters)}, {false, 1});
  }
  // Counts within a superblock at their greatest, for a base and for a rare symbol.
  for (const char letter : {'T', 'N'}) {
    check_rows({std::string(superblock_rows + 100, letter)}, {letter == 'T', 1});
  }
}

oracle::Interval hits_of(const IndexView& view, const Cursor& cursor) {
  oracle::Interval found{0, cursor.length(), cursor.count(), {}};
  for (std::uint64_t i = 0; i < cursor.count(); ++i) {
    found.hits.push_back(plain(view.locate(cursor, i)));
  }
  std::ranges::sort(found.hits);
  return found;
}

/// Spells `word` outwards from a random place, turning at random.
void check_walk(const IndexView& view, const oracle::Genome& naive, const std::string& word,
                Random& random) {
  static const oracle::Rule literal("literal");
  Cursor cursor = view.cursor();
  std::size_t begin = random.between(0, word.size());
  for (std::size_t end = begin; end - begin < word.size();) {
    const bool left = end == word.size() || (begin > 0 && random.one_in(2));
    const auto extend = [&](Symbol code) {
      return left ? view.extend_left(cursor, code) : view.extend_right(cursor, code);
    };
    const BaseExtensions all = left ? view.extend_left(cursor) : view.extend_right(cursor);
    for (Symbol code = symbol::A; code <= symbol::T; ++code) {
      REQUIRE(all.by_base[code - symbol::A].count() == extend(code).count());
    }
    REQUIRE(extend(symbol::separator).count() == 0);

    const Symbol code = encode(left ? word[--begin] : word[end++]);
    cursor = is_base(code) && random.one_in(2) ? all.by_base[code - symbol::A] : extend(code);
    INFO(word, " from ", begin, " to ", end);
    REQUIRE(hits_of(view, cursor) == naive.locate(word.substr(begin, end - begin), literal));
  }
}

TEST_CASE("a cursor finds what the oracle finds, in any order of extension") {
  for (const std::uint64_t seed : seeds(60)) {
    INFO("seed ", seed);
    Random random(seed);
    const Strings genome = random.genome(random.between(1, 400));
    const BuildOptions options = random_options(random);
    const Index index = build(genome, options);
    const oracle::Genome naive(genome, options.forward_only);
    CHECK(index.view().cursor().count() == naive.text().size());
    for (int i = 0; i < 8; ++i) check_walk(index.view(), naive, random.query(genome, 24), random);
  }
}

TEST_CASE("a view gives the text") {
  const Strings genome{"", Random(1).text(100, oracle::letters), "N"};
  const Index index = build(genome);
  const IndexView view = index.view();
  Strings read(view.sequence_count());
  for (std::uint32_t i = 0; i < read.size(); ++i) {
    while (read[i].size() < view.sequence_length(i)) {
      read[i] += decode(view.symbol_at(i, read[i].size()));
    }
  }
  CHECK(read == genome);
}

TEST_CASE("packed integers have any width") {
  Random random(1);
  for (unsigned width = 1; width < 64; ++width) {
    std::vector<std::uint64_t> values(67);
    std::vector<std::uint64_t> words(PackedInts::words_for(values.size(), width));
    for (std::uint64_t& value : values) value = random.below(std::uint64_t{1} << width);
    for (std::size_t bit = 0; bit < values.size() * width; ++bit) {
      words.at(bit / 64) |= (values[bit / width] >> bit % width & 1) << bit % 64;
    }
    const PackedInts packed{words.data(), width};
    for (std::size_t i = 0; i < values.size(); ++i) REQUIRE(packed[i] == values[i]);
  }
}

TEST_CASE("a position past 32 bits becomes the right hit") {
  const std::array<std::uint64_t, 4> starts{0, far / 2 + 1, far / 2 + 2, 3 * far};
  IndexParts parts{};
  parts.strand_length = starts.back();
  parts.sequence_starts = starts.data();
  parts.sequence_count = 3;
  const auto hit = [&](std::uint64_t position, bool mirrored = false) {
    return plain(parts.hit_at(parts.place(position, 10, mirrored), 0));
  };
  const std::uint64_t last = starts[3] - starts[2] - 11;
  CHECK(hit(far / 2 - 10) == oracle::Hit{0, far / 2 - 10, '+', 0});
  CHECK(hit(starts[2] + far) == oracle::Hit{2, far, '+', 0});
  CHECK(hit(3 * far - 11, true) == oracle::Hit{2, last, '-', 0});
  CHECK(hit(3 * far) == oracle::Hit{2, last, '-', 0});
  CHECK(hit(6 * far - 11) == oracle::Hit{0, 0, '-', 0});
}

TEST_CASE("the k-mer table holds rows past 32 bits, and owns up to a range that is too long") {
  const std::array entries{KmerTable::pack({11 * far, 11 * far + 5}), KmerTable::pack({7, far})};
  const KmerTable table{entries.data(), 1};
  Rows rows{};
  CHECK(table.read(0, rows));
  CHECK(rows.begin == 11 * far);
  CHECK(rows.size() == 5);
  CHECK(!table.read(1, rows));
}

/// A copy of `size` elements that starts `offset` elements into memory that is never touched.
template <class T>
Buffer<T> moved_on(const T* source, std::uint64_t size, std::uint64_t offset) {
  Buffer<T> buffer = Memory::host()->allocate<T>(offset + size);
  std::copy_n(source, size, buffer.data + offset);
  return buffer;
}

TEST_CASE("ranks, extensions and walks work on rows past 32 bits") {
  const Index index = build({Random(1).text(500, "ACGTACGTACGTNR"), "GATTACA"}, {.sa_rate = 7});
  const IndexArrays& arrays = Access::arrays_of(index);
  const Bwt low = arrays.parts().bwt[0];

  const auto blocks = moved_on(low.blocks, arrays.shape.blocks(), far / block_rows);
  const auto links = moved_on(low.links, arrays.shape.blocks(), far / block_rows);
  const auto base_rows = moved_on(low.base_rows, 4, far / superblock_rows * 4);
  const auto superblocks = moved_on(low.superblocks, 2, far / superblock_rows);
  for (std::uint64_t i = 1; i <= 4; ++i) base_rows.data[base_rows.size - i] += far;
  for (std::uint64_t i = 1; i <= 2; ++i) {
    for (std::uint64_t& rows : superblocks.data[superblocks.size - i].rare_rows) rows += far;
  }
  Bwt high = low;
  high.blocks = blocks.data;
  high.links = links.data;
  high.base_rows = base_rows.data;
  high.superblocks = superblocks.data;
  high.whole_text_row += far;
  high.text_start = 5 * far;

  const auto position = [](const Bwt& bwt, std::uint64_t row) {
    RowWalk walk{};
    walk.start(bwt, row);
    while (walk.step(bwt)) {
    }
    return walk.position();
  };
  for (std::uint64_t row = 0; row < low.rows; ++row) {
    REQUIRE(position(high, far + row) == 5 * far + position(low, row));
    const auto code = static_cast<Symbol>(1 + row % 6);
    const RowPair near = Fan(low, {row, 0, low.rows - row}).prepend(code);
    const RowPair moved = Fan(high, {far + row, 2 * far, low.rows - row}).prepend(code);
    REQUIRE(moved.row == far + near.row);
    REQUIRE(moved.opposite_row == 2 * far + near.opposite_row);
    REQUIRE(moved.count == near.count);
  }
}

}  // namespace
}  // namespace test
