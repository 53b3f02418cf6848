#include "backend/transfer.hpp"

#include <haystack/limits.hpp>
#include <string>

#include "build/plan.hpp"

namespace haystack::detail {

IndexArrays upload(const Station& station, const IndexArrays& host,
                   const StageReport::Callback& on_progress) {
  if (station.processor.is_host) return host;
  Engine& engine = *station.engine;
  engine.memory().require(host.bytes(), "this index");
  const StageReport report(engine, on_progress, "upload");
  IndexArrays resident{host.shape, {}};
  for (std::size_t s = 0; s < section_count; ++s) {
    const Buffer<const std::byte>& source = host.sections.at(s);
    if (source.size == 0) continue;
    const auto copy = engine.allocate<std::byte>(source.size);
    engine.from_host(copy.data, source.data, source.size);
    resident.sections.at(s) = {copy.owner, copy.data, copy.size};
  }
  engine.finish();
  report.reach(1);
  return resident;
}

IndexArrays download(const Station& station, const IndexArrays& resident, IndexArrays host,
                     const StageReport::Callback& on_progress) {
  if (station.processor.is_host) return resident;
  const StageReport report(*station.engine, on_progress, "download");
  const std::shared_ptr<Memory> memory = Memory::host();
  host.shape = resident.shape;
  for (std::size_t s = 0; s < section_count; ++s) {
    const Buffer<const std::byte>& source = resident.sections.at(s);
    if (host.sections.at(s).size == source.size) continue;
    const auto copy = memory->allocate<std::byte>(source.size);
    station.engine->to_host(copy.data, source.data, source.size);
    host.sections.at(s) = {copy.owner, copy.data, copy.size};
  }
  report.reach(1);
  return host;
}

IndexArrays place_reference(const Station& station, const IndexArrays& reference,
                            std::uint64_t working_bytes, const StageReport::Callback& on_progress) {
  Memory& memory = *station.processor.memory;
  memory.require(reference.bytes() + working_bytes, "indexing this reference");
  if (station.processor.is_host) memory.charge(reference.bytes());
  return upload(station, reference, on_progress);
}

IndexShape shape_for(IndexShape reference, const BuildOptions& options) {
  if (options.sa_rate == 0) throw ArgumentError("the sampling rate must be at least 1");
  if (options.sa_rate > limits::sa_rate) {
    throw LimitError("a sampling rate of " + std::to_string(options.sa_rate) +
                     " is more than the limit of " + std::to_string(limits::sa_rate));
  }
  reference.sa_rate = options.sa_rate;
  reference.transform_count = options.forward_only ? 2 : 1;
  return reference;
}

IndexArrays build_index(const Station& station, const IndexArrays& reference,
                        const StageReport::Callback& on_progress) {
  IndexArrays index =
      place_reference(station, reference, bytes_to_build(reference.shape), on_progress);
  station.engine->build(index, on_progress);
  return index;
}

}  // namespace haystack::detail
