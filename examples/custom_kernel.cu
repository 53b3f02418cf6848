// A kernel of one's own on the index: for each position, the shortest string there that is unique.
#undef NDEBUG
#include <thrust/device_vector.h>
#include <thrust/extrema.h>

#include <cassert>
#include <haystack/cuda/device_index.hpp>

#include "with_gpu.hpp"

namespace {

using namespace haystack;

__global__ void shortest_unique(IndexView view, std::uint32_t sequence, std::uint64_t* lengths) {
  const std::uint64_t start = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t end = view.sequence_length(sequence);
  if (start >= end) return;
  Cursor cursor = view.cursor();
  while (cursor.count() > 1 && start + cursor.length() < end) {
    cursor = view.extend_right(cursor, view.symbol_at(sequence, start + cursor.length()));
  }
  lengths[start] = cursor.count() == 1 ? cursor.length() : 0;
}

void run() {
  const std::string text = "GATTACAGATTTCA";
  Reference reference;
  reference.add("chr1", text);
  const auto index = DeviceIndex::build(std::move(reference), {.forward_only = true});

  thrust::device_vector<std::uint64_t> lengths(text.size());
  shortest_unique<<<(text.size() + 255) / 256, 256>>>(index.view(), 0, lengths.data().get());
  check(cudaGetLastError());

  const std::vector<std::uint64_t> expected{5, 4, 3, 2, 2, 3, 2, 5, 4, 3, 3, 2, 0, 0};
  assert(std::vector<std::uint64_t>(lengths.begin(), lengths.end()) == expected);
  std::cout << "the longest is " << *thrust::max_element(lengths.begin(), lengths.end()) << '\n';
}

}  // namespace

int main() { return with_gpu(run); }
