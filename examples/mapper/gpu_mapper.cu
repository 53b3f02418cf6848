// A small read mapper. It seeds with SMEMs, which stay on the device, aligns at each hit in its own
// kernel, and writes PAF. Usage: gpu_mapper REFERENCE READS
#include <thrust/device_vector.h>

#include <haystack/cuda/device_index.hpp>

#include "../with_gpu.hpp"
#include "map_file.hpp"

namespace mapper {
namespace {

using haystack::DeviceIndex;
using haystack::QueryView;

constexpr unsigned block_threads = 128;

__global__ void place_reads(IndexView view, SeededBatch batch, std::uint64_t reads,
                            Placement* places) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < reads) places[i] = place(view, batch, i);
}

/// Its arrays only grow, so later batches allocate nothing. All work is on the default stream.
class Mapper {
 public:
  explicit Mapper(DeviceIndex index) : index_(std::move(index)) {}

  std::vector<Placement> operator()(QueryView reads) {
    const auto* letters = static_cast<const char*>(reads.symbols);
    letters_.assign(letters, letters + reads.offsets[reads.size]);
    read_offsets_.assign(reads.offsets, reads.offsets + reads.size + 1);
    const SeededBatch batch = seed(reads.size);

    places_.resize(reads.size);
    place_reads<<<(reads.size + block_threads - 1) / block_threads, block_threads>>>(
        index_.view(), batch, reads.size, places_.data().get());
    check(cudaGetLastError());
    std::vector<Placement> places(reads.size);
    thrust::copy(places_.begin(), places_.end(), places.begin());
    return places;
  }

 private:
  SeededBatch seed(std::uint64_t count) {
    const QueryView reads{letters_.data().get(), read_offsets_.data().get(), count};
    match_offsets_.resize(count + 1);
    for (;;) {
      hit_offsets_.resize(matches_.size() + 1);
      const haystack::ResultBuffers seeds{
          match_offsets_.data().get(), matches_.data().get(), matches_.size(),
          hit_offsets_.data().get(),   hits_.data().get(),    hits_.size()};
      const haystack::ResultSizes sizes = index_.smem(reads, seeds, {}, cudaStreamLegacy);
      if (sizes.fits) {
        return {letters_.data().get(), reads.offsets,     seeds.match_offsets,
                seeds.matches,         seeds.hit_offsets, seeds.hits};
      }
      // With some room to spare, so that the next batch fits at its first try.
      matches_.resize(sizes.matches + sizes.matches / 4);
      hits_.resize(sizes.hits + sizes.hits / 4);
    }
  }

  DeviceIndex index_;
  thrust::device_vector<char> letters_;
  thrust::device_vector<std::uint64_t> read_offsets_, match_offsets_, hit_offsets_;
  thrust::device_vector<Match> matches_;
  thrust::device_vector<Hit> hits_;
  thrust::device_vector<Placement> places_;
};

}  // namespace
}  // namespace mapper

int main(int argc, char** argv) {
  return with_gpu([&] {
    if (argc != 3) throw std::runtime_error("usage: gpu_mapper REFERENCE READS");
    const auto index = mapper::DeviceIndex::build(haystack::Reference::from_file(argv[1]));
    mapper::map_file(index.download(), argv[2], mapper::Mapper(index));
  });
}
