#include <cuda_profiler_api.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "device.hpp"
#include "report.hpp"

namespace haystack::bench {
namespace {

constexpr unsigned block_threads = 256;

void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void copy_to_host(void* destination, const void* source, std::size_t bytes) {
  check_cuda(cudaMemcpy(destination, source, bytes, cudaMemcpyDeviceToHost));
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::uint64_t size) : size_(size) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, std::max<std::uint64_t>(size, 1) * sizeof(T)));
    data_.reset(static_cast<T*>(memory));
  }

  DeviceArray(const T* host, std::uint64_t size) : DeviceArray(size) {
    check_cuda(cudaMemcpy(data(), host, size * sizeof(T), cudaMemcpyHostToDevice));
  }

  T* data() const { return data_.get(); }
  std::uint64_t size() const { return size_; }

  std::vector<T> last(std::uint64_t count) const {
    std::vector<T> part(count);
    copy_to_host(part.data(), data() + (size_ - count), count * sizeof(T));
    return part;
  }

 private:
  std::unique_ptr<T, cudaError_t (*)(void*)> data_{nullptr, cudaFree};
  std::uint64_t size_;
};

template <class Work>
__global__ void run_each(std::uint64_t count, Work work) {
  const std::uint64_t i = std::uint64_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < count) work(i);
}

/// Calls `work(i)` on a thread of its own for each i below `count`, and waits.
template <class Work>
void for_each(std::uint64_t count, const Work& work) {
  run_each<<<detail::divide_up(count, block_threads), block_threads>>>(count, work);
  check_cuda(cudaGetLastError());
  check_cuda(cudaDeviceSynchronize());
}

double warm_median(unsigned repeats, const std::function<void()>& call) {
  call();
  return median_seconds(repeats, [&](unsigned repeat) { return device_seconds(repeat, call); });
}

struct alignas(16) HalfSector {
  std::uint64_t low, high;
};

/// The table's contents are a function of the place, so that the host can follow a chain too.
struct ComputedTable {
  __host__ __device__ HalfSector operator[](std::uint64_t i) const { return {Random::mix(i), ~i}; }
};

/// Each read's address depends on all 32 bytes of the read before.
template <class Table>
__host__ __device__ std::uint64_t follow_chain(std::uint64_t chain, std::uint64_t sectors,
                                               unsigned reads, Table table) {
  for (unsigned i = 0; i < reads; ++i) {
    chain = Random::mix(chain + 1);
    const HalfSector first = table[chain % sectors * 2], second = table[chain % sectors * 2 + 1];
    chain += first.low + first.high + second.low + second.high;
  }
  return chain;
}

/// The first rows are those of the separators, which are no hits.
__device__ std::uint64_t random_row(const IndexView& view, std::uint64_t i) {
  const std::uint64_t separators = std::uint64_t{2} * view.sequence_count();
  return separators + Random(i).below(view.rows() - separators);
}

/// The symbol that precedes a hit of one base, on its own strand.
Symbol symbol_before(const Hit& hit, const Sequences& genome) {
  check(hit.sequence < genome.size() && hit.start < genome[hit.sequence].size(),
        "a row was located outside the genome");
  const std::string_view sequence = genome[hit.sequence];
  const bool forward = hit.strand == Strand::forward;
  if (hit.start == (forward ? 0 : sequence.size() - 1)) return symbol::separator;
  return forward ? encode(sequence[hit.start - 1]) : complement(encode(sequence[hit.start + 1]));
}

/// A batch on the device, with result arrays that grow until its answers fit.
class ResidentBatch {
 public:
  ResidentBatch(const DeviceIndex& index, const Batch& batch, unsigned repeats)
      : index_(index),
        symbols_(batch.queries.text().data(), batch.queries.bases()),
        offsets_(batch.queries.view().offsets, batch.queries.size() + 1),
        queries_{symbols_.data(), offsets_.data(), batch.queries.size()},
        first_checked_(batch.first_checked),
        repeats_(repeats) {
    // A copy from pageable memory may return before it ends.
    check_cuda(cudaDeviceSynchronize());
  }

  Measurement operator()(const CountOptions& options) const {
    const DeviceArray<std::uint64_t> counts(queries_.size);
    Measurement measured;
    measured.seconds =
        warm_median(repeats_, [&] { index_.count(queries_, counts.data(), options, nullptr); });
    measured.answers.counts = counts.last(queries_.size - first_checked_);
    return measured;
  }
  Measurement operator()(const LocateOptions& o) const { return run(&DeviceIndex::locate, o); }
  Measurement operator()(const SmemOptions& o) const { return run(&DeviceIndex::smem, o); }
  Measurement operator()(const MemOptions& o) const { return run(&DeviceIndex::mem, o); }

 private:
  template <class Call, class Options>
  Measurement run(Call call, const Options& options, ResultSizes sizes = {}) const {
    const DeviceArray<std::uint64_t> match_offsets(queries_.size + 1);
    const DeviceArray<std::uint64_t> hit_offsets(sizes.matches + 1);
    const DeviceArray<Match> matches(sizes.matches);
    const DeviceArray<Hit> hits(sizes.hits);
    const ResultBuffers buffers{match_offsets.data(), matches.data(), matches.size(),
                                hit_offsets.data(),   hits.data(),    hits.size()};
    const auto search = [&] { sizes = (index_.*call)(queries_, buffers, options, nullptr); };
    const bool first_try = sizes.fits;
    search();
    if (!sizes.fits && first_try) return run(call, options, sizes);
    const double seconds =
        median_seconds(repeats_, [&](unsigned repeat) { return device_seconds(repeat, search); });
    check(sizes.fits, "the results outgrew the sizes that were reported");
    const Results on_device{{match_offsets.data(), match_offsets.size()},
                            {matches.data(), sizes.matches},
                            {hit_offsets.data(), sizes.matches + 1},
                            {hits.data(), sizes.hits},
                            nullptr};
    Measurement measured = keep_from(on_device, first_checked_, copy_to_host);
    measured.seconds = seconds;
    return measured;
  }

  const DeviceIndex& index_;
  DeviceArray<char> symbols_;
  DeviceArray<std::uint64_t> offsets_;
  QueryView queries_;
  std::uint64_t first_checked_;
  unsigned repeats_;
};

}  // namespace

double device_seconds(unsigned repeat, const std::function<void()>& call) {
  if (repeat == 0) check_cuda(cudaProfilerStart());
  const double seconds = seconds_of(call);
  if (repeat == 0) check_cuda(cudaProfilerStop());
  return seconds;
}

Row time_random_reads(unsigned repeats) {
  constexpr std::uint64_t sectors = std::uint64_t{1} << 27, chains = std::uint64_t{1} << 23;
  constexpr unsigned reads = 128;
  const DeviceArray<HalfSector> table(2 * sectors);
  const DeviceArray<std::uint64_t> ends(chains);
  HalfSector* const entries = table.data();
  std::uint64_t* const end_of = ends.data();
  for_each(table.size(), [=] __device__(std::uint64_t i) { entries[i] = ComputedTable{}[i]; });
  const auto follow = [=] __device__(std::uint64_t i) {
    end_of[i] = follow_chain(i, sectors, reads, entries);
  };
  const double seconds = warm_median(repeats, [&] { for_each(chains, follow); });
  check(ends.last(1)[0] == follow_chain(chains - 1, sectors, reads, ComputedTable{}),
        "a chain of reads ended in the wrong place");
  return {"ceiling", "device", seconds, chains * reads, "sectors"};
}

Measurement measure(const DeviceIndex& index, const Batch& batch, const Search& search,
                    unsigned repeats) {
  return std::visit(ResidentBatch(index, batch, repeats), search);
}

double locate_random_rows(const DeviceIndex& index, const Sequences& genome, std::uint64_t count,
                          unsigned repeats) {
  const IndexView view = index.view();
  const DeviceArray<Hit> hits(count);
  Hit* const hit_of = hits.data();
  const auto locate = [=] __device__(std::uint64_t i) {
    hit_of[i] = view.locate_row(random_row(view, i), 1);
  };
  const double seconds = warm_median(repeats, [&] { for_each(count, locate); });

  const std::uint64_t checked = std::min<std::uint64_t>(count, 100'000);
  const DeviceArray<Symbol> symbols(checked);
  Symbol* const symbol_of = symbols.data();
  for_each(checked, [=] __device__(std::uint64_t i) {
    symbol_of[i] = view.bwt_at(random_row(view, count - checked + i));
  });
  const auto precedes = [&](Symbol code, const Hit& hit) {
    return code == symbol_before(hit, genome);
  };
  check(std::ranges::equal(symbols.last(checked), hits.last(checked), precedes),
        "a row was located where its BWT symbol does not precede it");
  return seconds;
}

}  // namespace haystack::bench
