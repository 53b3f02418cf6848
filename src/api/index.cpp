#include <haystack/index.hpp>
#include <mutex>

#include "api/access.hpp"
#include "backend/choose.hpp"
#include "backend/host_search.hpp"
#include "index/file.hpp"
#include "index/name_table.hpp"
#include "parallel/host.hpp"
#include "parallel/threads.hpp"

namespace haystack {
namespace detail {

struct HostIndex {
  explicit HostIndex(IndexArrays host_arrays)
      : arrays(std::move(host_arrays)), parts(arrays.parts()) {}

  const NameTable& names() const {
    std::call_once(names_made_, [&] { names_.emplace(arrays); });
    return *names_;
  }

  /// For single queries, which repay neither threads nor tables.
  const Crew& calling_thread() const {
    std::call_once(crew_made_, [&] {
      constexpr ResidentIndex::Plan plan{1, std::uint64_t{256} << 20, 0};
      crew_ = {std::make_shared<ResidentIndex>(cpu_processor(unlimited, {}), arrays, plan)};
    });
    return crew_;
  }

  IndexArrays arrays;
  IndexParts parts;

 private:
  mutable std::once_flag names_made_, crew_made_;
  mutable std::optional<NameTable> names_;
  mutable Crew crew_;
};

Index Access::index_of(IndexArrays host_arrays) {
  return Index(std::make_shared<HostIndex>(std::move(host_arrays)));
}

const IndexArrays& Access::arrays_of(const Index& index) { return index.data_->arrays; }

Index Access::build(Reference reference, const BuildOptions& options, const Resources& resources,
                    const Tuning& tuning) {
  IndexArrays host = take_arrays(reference);
  host.shape = shape_for(host.shape, options);
  Resources granted = resources;
  // What the system has left no longer includes the reference, which the budget does.
  if (resources.max_memory == 0) granted.max_memory = host_budget(0) + host.bytes();
  const Station station(choose_processor(granted, tuning), thread_count(resources.threads));
  if (!station.processor.is_host) {
    Memory::host(granted.max_memory)->require(file_bytes(host.shape), "this index");
  }
  const IndexArrays built = build_index(station, host, resources.on_progress);
  return index_of(download(station, built, host, resources.on_progress));
}

}  // namespace detail

namespace {

void check_sequence(const Index& index, std::uint32_t sequence) {
  if (sequence < index.sequence_count()) return;
  throw ArgumentError("there is no sequence " + std::to_string(sequence) + " in an index of " +
                      std::to_string(index.sequence_count()));
}

}  // namespace

using detail::Access;

Index Index::build(Reference reference, const BuildOptions& options, const Resources& resources) {
  return Access::build(std::move(reference), options, resources, {});
}

Index Index::open(const std::filesystem::path& path, const OpenOptions& options) {
  return Access::index_of(detail::map_index(path, options));
}

Index Index::from_bytes(std::span<const std::byte> bytes, const OpenOptions& options) {
  return Access::index_of(detail::copy_index(bytes, options));
}

void Index::save(const std::filesystem::path& path) const {
  detail::save_index(data_->arrays, path);
}

std::vector<std::byte> Index::to_bytes() const { return detail::index_bytes(data_->arrays); }

void Index::verify(const Resources& resources) const {
  const detail::Station station(detail::choose_processor(resources, {}),
                                detail::thread_count(resources.threads));
  station.engine->verify(upload(station, data_->arrays, resources.on_progress),
                         resources.on_progress);
}

bool Index::forward_only() const { return data_->arrays.shape.transform_count == 2; }
std::uint32_t Index::sa_rate() const { return data_->arrays.shape.sa_rate; }
std::uint64_t Index::size_in_bytes() const { return detail::file_bytes(data_->arrays.shape); }
std::uint64_t Index::base_count() const { return data_->parts.strand_length - sequence_count(); }
std::uint32_t Index::sequence_count() const { return view().sequence_count(); }

std::string_view Index::sequence_name(std::uint32_t sequence) const {
  check_sequence(*this, sequence);
  const auto* offsets = data_->arrays.get<std::uint64_t>(detail::Section::name_offsets) + sequence;
  return {data_->arrays.get<char>(detail::Section::names) + offsets[0], offsets[1] - offsets[0]};
}

std::uint64_t Index::sequence_length(std::uint32_t sequence) const {
  check_sequence(*this, sequence);
  return view().sequence_length(sequence);
}

std::string Index::extract(std::uint32_t sequence, std::uint64_t start, std::uint64_t end) const {
  if (const std::uint64_t length = sequence_length(sequence); start > end || end > length) {
    throw ArgumentError("[" + std::to_string(start) + ", " + std::to_string(end) +
                        ") is not a region of " + std::string(sequence_name(sequence)) +
                        ", which has " + std::to_string(length) + " bases");
  }
  const IndexView text = view();
  std::string letters(end - start, '\0');
  for (char& letter : letters) letter = decode(text.symbol_at(sequence, start++));
  return letters;
}

std::optional<std::uint32_t> Index::find_sequence(std::string_view name) const {
  return data_->names().find(name);
}

std::uint64_t Index::count(std::string_view query, const CountOptions& options) const {
  const std::array<std::uint64_t, 2> offsets{0, query.size()};
  return count_on(data_->calling_thread(), {query.data(), offsets.data(), 1},
                  detail::Request(options))
      .front();
}

std::vector<Hit> Index::locate(std::string_view query, const LocateOptions& options) const {
  const std::array<std::uint64_t, 2> offsets{0, query.size()};
  std::vector<Hit> hits;
  page_on(data_->calling_thread(), {query.data(), offsets.data(), 1}, detail::Request(options),
          *detail::Memory::host(),
          [&](const Page& page) { hits.insert(hits.end(), page.hits.begin(), page.hits.end()); });
  return hits;
}

IndexView Index::view() const { return IndexView(data_->parts); }

}  // namespace haystack
