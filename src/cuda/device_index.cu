#include <haystack/cuda/device_index.hpp>
#include <haystack/system.hpp>

#include "api/access.hpp"
#include "backend/choose.hpp"
#include "backend/resident_index.hpp"
#include "cuda/executor.cuh"
#include "parallel/threads.hpp"
#include "search/input.hpp"

namespace haystack {
namespace detail {
namespace {

/// Enough for rounds of several million reads, beside which a kernel's start and tail are nothing.
constexpr std::uint64_t engine_bytes = std::uint64_t{16} << 30;

int device_of(const DeviceOptions& options) {
  int device = options.device;
  if (device == -1 && !find_devices().usable.empty()) {
    check(cudaGetDevice(&device), "asking for the current device");
  }
  return choose_devices({.backend = Backend::cuda, .devices = {device}}).front();
}

Station station_on(int device, const DeviceOptions& options) {
  return {device_processor(device, options.max_memory, {}, options.allocator), thread_count(0)};
}

/// Calls `search(executor, index, chunk)` for each chunk of a batch, on the caller's stream.
template <class Search>
void search_chunks(ResidentIndex& resident, const QueryView& queries, cudaStream_t stream,
                   const Search& search) {
  check_view(queries);
  const ResidentIndex::Lease lease(resident);
  auto& executor = static_cast<CudaExecutor&>(lease.engine());
  executor.use_stream(stream);
  const auto offset_of = [&](std::uint64_t i) { return executor.read(queries.offsets + i); };
  std::uint64_t done = 0;
  do {
    const Chunk chunk = queries.size == 0 ? Chunk{}
                                          : next_chunk(offset_of, done, queries.size,
                                                       SearchLimits(executor).chunk_symbols);
    search(executor, lease.index(), view_of(queries, chunk));
    done += chunk.queries;
  } while (done < queries.size);
  executor.finish();
}

template <class T>
void copy_array(CudaExecutor& executor, std::span<const T> array, T* to) {
  const T* const from = array.data();
  executor.for_each(array.size(), [=] __device__(std::uint64_t i) { to[i] = from[i]; });
}

void copy_offsets(CudaExecutor& executor, std::span<const std::uint64_t> offsets,
                  std::uint64_t base, std::uint64_t* to) {
  const std::uint64_t* const from = offsets.data();
  executor.for_each(offsets.size() - 1,
                    [=] __device__(std::uint64_t i) { to[i + 1] = base + from[i + 1]; });
}

ResultSizes search_into(ResidentIndex& resident, const QueryView& queries, const ResultBuffers& out,
                        const Request& request, cudaStream_t stream) {
  const bool with_hits = request.max_hits != 0;
  if (out.match_offsets == nullptr || (out.matches == nullptr && out.match_capacity != 0) ||
      (with_hits &&
       (out.hit_offsets == nullptr || (out.hits == nullptr && out.hit_capacity != 0)))) {
    throw ArgumentError("a result buffer that the search needs is null");
  }
  PageTotals totals;
  const auto fits = [&] {
    return totals.matches <= out.match_capacity && (!with_hits || totals.hits <= out.hit_capacity);
  };
  search_chunks(resident, queries, stream,
                [&](CudaExecutor& executor, const IndexParts& index, const ChunkView& chunk) {
                  if (chunk.first_query == 0) {
                    executor.fill(out.match_offsets, 0, sizeof(std::uint64_t));
                    if (with_hits) executor.fill(out.hit_offsets, 0, sizeof(std::uint64_t));
                  }
                  if (chunk.queries == 0) return;
                  executor.search(index, chunk, request, [&](const Page& page, bool /*last*/) {
                    const PagePlace place = totals.append(page);
                    if (!fits()) return;
                    copy_offsets(executor, page.match_offsets, place.first_match,
                                 out.match_offsets + page.first_query);
                    copy_array(executor, page.matches, out.matches + place.first_match);
                    if (!with_hits) return;
                    copy_offsets(executor, page.hit_offsets, place.first_hit,
                                 out.hit_offsets + place.first_match);
                    copy_array(executor, page.hits, out.hits + place.first_hit);
                  });
                });
  return {totals.matches, totals.hits, fits()};
}

}  // namespace
}  // namespace detail

using detail::Access;
using detail::Request;

struct DeviceIndex::State {
  State(int on, const detail::Processor& processor, detail::IndexArrays arrays,
        const DeviceOptions& options)
      : device(on),
        resident(processor, std::move(arrays), {1, detail::engine_bytes, detail::unlimited}) {
    if (options.tables) resident.derive_tables(detail::unlimited, options.on_progress);
  }

  int device;
  detail::ResidentIndex resident;
};

DeviceIndex::DeviceIndex(const Index& index, const DeviceOptions& options) {
  const int device = detail::device_of(options);
  const detail::Station station = detail::station_on(device, options);
  state_ = std::make_shared<State>(
      device, station.processor,
      upload_to_search(station, Access::arrays_of(index), options.on_progress), options);
}

DeviceIndex DeviceIndex::build(Reference reference, const BuildOptions& build_options,
                               const DeviceOptions& options) {
  detail::IndexArrays host = Access::take_arrays(reference);
  host.shape = shape_for(host.shape, build_options);
  const int device = detail::device_of(options);
  const detail::Station station = detail::station_on(device, options);
  return DeviceIndex(std::make_shared<State>(
      device, station.processor, build_index(station, host, options.on_progress), options));
}

Index DeviceIndex::download() const {
  const detail::Station station(state_->resident.processor(), detail::thread_count(0));
  return Access::index_of(detail::download(station, state_->resident.arrays(), {}, {}));
}

int DeviceIndex::device() const { return state_->device; }

IndexView DeviceIndex::view() const { return IndexView(state_->resident.tables()->parts); }

void DeviceIndex::count(QueryView queries, std::uint64_t* counts, const CountOptions& options,
                        Stream stream) const {
  const Request request(options);
  if (counts == nullptr && queries.size != 0) throw ArgumentError("the array for counts is null");
  detail::search_chunks(state_->resident, queries, stream,
                        [&](auto& executor, const auto& index, const auto& chunk) {
                          if (chunk.queries != 0)
                            executor.count(index, chunk, request, counts + chunk.first_query);
                        });
}

ResultSizes DeviceIndex::locate(QueryView queries, const ResultBuffers& results,
                                const LocateOptions& options, Stream stream) const {
  return detail::search_into(state_->resident, queries, results, Request(options), stream);
}

ResultSizes DeviceIndex::smem(QueryView queries, const ResultBuffers& results,
                              const SmemOptions& options, Stream stream) const {
  return detail::search_into(state_->resident, queries, results, Request(options), stream);
}

ResultSizes DeviceIndex::mem(QueryView queries, const ResultBuffers& results,
                             const MemOptions& options, Stream stream) const {
  return detail::search_into(state_->resident, queries, results, Request(options), stream);
}

}  // namespace haystack
