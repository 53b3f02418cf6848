// An aligner's own device code: kernels on the view, and its own CUB beside the library's.
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>
#include <haystack/core/index_view.hpp>

#include "device_memory.hpp"
#include "support/harness.hpp"

TEST_SUITE_BEGIN("cuda");

namespace test {
namespace {

using haystack::Cursor;
using haystack::DeviceIndex;
using haystack::IndexView;
using haystack::Symbol;

constexpr unsigned block_threads = 64;

struct Row {
  std::uint64_t lf, rank;
  Symbol before, of_text;

  bool operator==(const Row&) const = default;
};

__host__ __device__ Row read_row(const IndexView& view, std::uint64_t row) {
  const std::uint32_t sequence = row % view.sequence_count();
  const std::uint64_t length = view.sequence_length(sequence);
  return {view.lf(row), view.rank(row, row % 16), view.bwt_at(row),
          length == 0 ? Symbol{0} : view.symbol_at(sequence, row % length)};
}

__global__ void read_rows(IndexView view, Row* rows) {
  for (std::uint64_t row = threadIdx.x; row < view.rows(); row += blockDim.x) {
    rows[row] = read_row(view, row);
  }
}

/// Spells a word from its middle to the right and then to the left, and locates its hits.
__global__ void find_word(IndexView view, const Symbol* word, std::uint64_t length,
                          std::uint64_t* count, haystack::Hit* hits, std::uint64_t room) {
  Cursor cursor = view.cursor();
  for (std::uint64_t i = length / 2; i < length; ++i) cursor = view.extend_right(cursor, word[i]);
  for (std::uint64_t i = length / 2; i-- > 0;) {
    cursor = word[i] <= haystack::symbol::T
                 ? view.extend_left(cursor).by_base[word[i] - haystack::symbol::A]
                 : view.extend_left(cursor, word[i]);
  }
  if (threadIdx.x == 0) *count = cursor.count();
  for (std::uint64_t i = threadIdx.x; i < cursor.count() && i < room; i += blockDim.x) {
    hits[i] = view.locate(cursor, i);
  }
}

oracle::Interval find_on_device(const DeviceIndex& index, const std::string& word,
                                std::uint64_t room, cudaStream_t stream) {
  const DeviceArray<Symbol> codes(oracle::codes_of(word), stream);
  const DeviceArray<std::uint64_t> count(1, stream);
  const DeviceArray<haystack::Hit> hits(room, stream);
  find_word<<<1, block_threads, 0, stream>>>(index.view(), codes.data(), word.size(), count.data(),
                                             hits.data(), room);
  must(cudaGetLastError());
  oracle::Interval found{0, word.size(), count.to_host()[0], {}};
  for (const haystack::Hit& hit : hits.to_host()) found.hits.push_back(plain(hit));
  std::ranges::sort(found.hits);
  return found;
}

TEST_CASE("a kernel sees the rows that the host sees, and its cursor finds the oracle's hits") {
  const OwnStream stream;
  const oracle::Rule literal("literal");
  for (const std::uint64_t seed : seeds(48)) {
    INFO("seed ", seed);
    Random random(seed);
    const Strings genome = random.genome(seed % 4 == 0 ? 40'000 : 500);
    const haystack::BuildOptions options{random.one_in(2), random.pick({1U, 5U, 16U})};
    const DeviceIndex index =
        DeviceIndex::build(reference_of(genome), options, {.tables = random.one_in(2)});

    const haystack::Index on_host = index.download();
    const IndexView view = on_host.view();
    std::vector<Row> expected_rows(view.rows());
    for (std::uint64_t row = 0; row < view.rows(); ++row) expected_rows[row] = read_row(view, row);
    const DeviceArray<Row> rows(view.rows(), stream);
    read_rows<<<1, block_threads, 0, stream>>>(index.view(), rows.data());
    must(cudaGetLastError());
    CHECK(rows.to_host() == expected_rows);

    const oracle::Genome naive(genome, options.forward_only);
    for (int i = 0; i < 10; ++i) {
      const std::string word = random.query(genome, random.between(1, 30));
      if (word.empty()) continue;
      const oracle::Interval expected = naive.locate(word, literal);
      CHECK(find_on_device(index, word, expected.count, stream) == expected);
    }
  }
}

TEST_CASE("the caller's CUB works between the library's sorts") {
  const OwnStream stream;
  Random random(1);
  const Strings genome{random.text(20'000)};
  const auto bytes = DeviceIndex::build(reference_of(genome)).download().to_bytes();

  std::vector<std::uint64_t> keys(50'000);
  for (std::uint64_t& key : keys) key = random.below(std::uint64_t{1} << 60);
  const DeviceArray<std::uint64_t> unsorted(keys, stream);
  const DeviceArray<std::uint64_t> sorted(keys.size(), stream);
  std::size_t scratch_bytes = 0;
  const auto sort = [&](void* scratch) {
    must(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, unsorted.data(), sorted.data(),
                                        keys.size(), 0, 64, stream));
  };
  sort(nullptr);
  const DeviceArray<std::byte> scratch(scratch_bytes, stream);
  sort(scratch.data());
  std::ranges::sort(keys);
  CHECK(sorted.to_host() == keys);
  CHECK(DeviceIndex::build(reference_of(genome)).download().to_bytes() == bytes);
}

}  // namespace
}  // namespace test
