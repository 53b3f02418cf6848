// Searches from device memory to device memory, as docs/api.md quotes them.
#undef NDEBUG
#include <thrust/device_vector.h>

#include <cassert>
#include <haystack/cuda/device_index.hpp>

#include "with_gpu.hpp"

namespace {

using namespace haystack;

void run() {
  Reference reference;
  reference.add("chr1", "ACGTACGTACGATTACAGG");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  const auto index = DeviceIndex::build(std::move(reference), {}, {.max_memory = 1 << 30});

  const std::string letters = "GATTACACCTGTAATC";
  const thrust::device_vector<char> symbols(letters.begin(), letters.end());
  const thrust::device_vector<std::uint64_t> offsets(std::vector<std::uint64_t>{0, 7, 16});
  const QueryView reads{symbols.data().get(), offsets.data().get(), 2, Encoding::ascii};

  thrust::device_vector<std::uint64_t> counts(reads.size);
  index.count(reads, counts.data().get(), {}, stream);
  assert(counts[0] == 1 && counts[1] == 1);

  thrust::device_vector<std::uint64_t> match_offsets(reads.size + 1), hit_offsets(1);
  thrust::device_vector<Match> matches;
  thrust::device_vector<Hit> hits;
  for (;;) {
    const ResultBuffers buffers{match_offsets.data().get(), matches.data().get(), matches.size(),
                                hit_offsets.data().get(),   hits.data().get(),    hits.size()};
    const ResultSizes sizes = index.smem(reads, buffers, {.min_length = 7}, stream);
    if (sizes.fits) break;
    matches.resize(sizes.matches);
    hit_offsets.resize(sizes.matches + 1);
    hits.resize(sizes.hits);
  }
  assert(Hit(hits[1]) ==
         (Hit{.start = 10, .sequence = 0, .strand = Strand::reverse, .mismatches = 0}));

  check(cudaStreamDestroy(stream));
  std::cout << hits.size() << " hits on device " << index.device() << '\n';
}

}  // namespace

int main() { return with_gpu(run); }
