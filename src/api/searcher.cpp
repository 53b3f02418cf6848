#include <algorithm>
#include <haystack/searcher.hpp>
#include <map>

#include "api/access.hpp"
#include "backend/choose.hpp"
#include "backend/host_search.hpp"
#include "parallel/threads.hpp"

namespace haystack {

using detail::Crew;
using detail::Request;
using detail::ResidentIndex;
using detail::unlimited;

class Searcher::State {
 public:
  State(Index index, const Resources& resources, const detail::Tuning& tuning)
      : index_(std::move(index)),
        resources_(resources),
        tuning_(tuning),
        threads_(detail::thread_count(resources.threads)),
        undecided_(resources.backend == Backend::automatic && resources.devices.empty()) {
    crew_ = undecided_ ? Crew{} : device_crew();
    if (crew_.empty()) crew_ = host_crew();
  }

  /// Counts the batch as work seen.
  Crew crew_for(const QueryView& queries, const Request& request) {
    detail::check_view(queries);
    const std::uint64_t symbols =
        queries.size == 0 ? 0 : queries.offsets[queries.size] - queries.offsets[0];
    const std::scoped_lock lock(mutex_);
    seen_ += std::min(symbols, limits::query_length) * request.effort();
    adapt(seen_);
    return crew_;
  }

  Results collect(const QueryView& queries, const Request& request) {
    return collect_on(crew_for(queries, request), queries, request, *result_memory_);
  }

  void page(const QueryView& queries, const Request& request, const PageHandler& handler) {
    page_on(crew_for(queries, request), queries, request, *result_memory_, handler);
  }

  void prepare(std::uint64_t work) {
    const std::scoped_lock lock(mutex_);
    adapt(work);
  }

  Backend backend() {
    const std::scoped_lock lock(mutex_);
    return crew_.front()->processor().is_host ? Backend::cpu : Backend::cuda;
  }

 private:
  static constexpr std::uint64_t engine_bytes = std::uint64_t{1} << 30;
  static constexpr unsigned max_streams = 16;

  void adapt(std::uint64_t work) {
    // A thread searches a symbol in about the time that 64 bytes take to upload, and starting
    // CUDA takes as long as 4 GB do.
    const std::uint64_t upload_cost = (index_.size_in_bytes() + (std::uint64_t{4} << 30)) / 64;
    if (undecided_ && work / threads_ >= upload_cost) {
      if (Crew devices = device_crew(); !devices.empty()) crew_ = std::move(devices);
      undecided_ = false;
    }
    for (const auto& resident : crew_) resident->derive_tables(work, resources_.on_progress);
  }

  Crew host_crew() const {
    const detail::Processor host = detail::cpu_processor(resources_.max_memory, tuning_);
    // Unless a budget says otherwise, the node's memory is shared with other jobs.
    const std::uint64_t table_bytes =
        resources_.max_memory != 0 ? unlimited : host.memory->available() / 8;
    return {
        std::make_shared<ResidentIndex>(host, detail::Access::arrays_of(index_),
                                        ResidentIndex::Plan{threads_, engine_bytes, table_bytes})};
  }

  /// A device that is named twice gets twice the streams, on one copy of the index.
  Crew device_crew() const {
    const std::vector<int> devices = detail::choose_devices(resources_);
    std::map<int, std::shared_ptr<ResidentIndex>> copies;
    std::uint64_t streams = std::clamp<std::uint64_t>(
        threads_ / std::max<std::size_t>(devices.size(), 1), 1, max_streams);
    for (const int device : devices) {
      if (copies.contains(device)) continue;
      const detail::Station station(
          detail::cuda_processor(device, resources_.max_gpu_memory, tuning_), threads_);
      detail::IndexArrays arrays =
          upload_to_search(station, detail::Access::arrays_of(index_), resources_.on_progress);
      const std::uint64_t share = station.processor.memory->available() / 4;
      streams = std::clamp<std::uint64_t>(share / (engine_bytes / 8), 1, streams);
      copies[device] = std::make_shared<ResidentIndex>(
          station.processor, std::move(arrays),
          ResidentIndex::Plan{1, std::min(engine_bytes, share / streams), unlimited});
    }
    Crew crew;
    for (std::uint64_t i = 0; i < streams * devices.size(); ++i)
      crew.push_back(copies[devices[i % devices.size()]]);
    return crew;
  }

  Index index_;
  Resources resources_;
  detail::Tuning tuning_;
  unsigned threads_;
  std::mutex mutex_;
  bool undecided_;
  std::uint64_t seen_ = 0;
  Crew crew_;
  std::shared_ptr<detail::Memory> result_memory_ = detail::Memory::recycling_host();
};

Searcher detail::Access::searcher(const Index& index, const Resources& resources,
                                  const Tuning& tuning) {
  return Searcher(std::make_shared<Searcher::State>(index, resources, tuning));
}

Searcher::Searcher(const Index& index, const Resources& resources)
    : Searcher(detail::Access::searcher(index, resources, {})) {}

void Searcher::prepare(std::uint64_t query_symbols) const { state_->prepare(query_symbols); }

Backend Searcher::backend() const { return state_->backend(); }

std::vector<std::uint64_t> Searcher::count(QueryView queries, const CountOptions& options) const {
  const Request request(options);
  return count_on(state_->crew_for(queries, request), queries, request);
}

Results Searcher::locate(QueryView queries, const LocateOptions& options) const {
  return state_->collect(queries, Request(options));
}

Results Searcher::smem(QueryView queries, const SmemOptions& options) const {
  return state_->collect(queries, Request(options));
}

Results Searcher::mem(QueryView queries, const MemOptions& options) const {
  return state_->collect(queries, Request(options));
}

void Searcher::locate(QueryView queries, const LocateOptions& options,
                      const PageHandler& handler) const {
  state_->page(queries, Request(options), handler);
}

void Searcher::smem(QueryView queries, const SmemOptions& options,
                    const PageHandler& handler) const {
  state_->page(queries, Request(options), handler);
}

void Searcher::mem(QueryView queries, const MemOptions& options, const PageHandler& handler) const {
  state_->page(queries, Request(options), handler);
}

}  // namespace haystack
