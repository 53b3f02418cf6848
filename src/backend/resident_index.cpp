#include "backend/resident_index.hpp"

#include <algorithm>
#include <bit>

namespace haystack::detail {
namespace {

constexpr std::uint64_t min_engine_bytes = std::uint64_t{2} << 20;
/// A table this deep is small, and worth more than the whole suffix array.
constexpr unsigned shallow_depth = 12;

struct TableChoice {
  unsigned depth;
  bool suffix_array;
  std::uint64_t bytes;
};

unsigned position_width(const IndexShape& shape) {
  return static_cast<unsigned>(std::bit_width(shape.rows() - 1));
}

TableChoice choose_tables(const IndexShape& shape, const Tuning& tuning, std::uint64_t work,
                          std::uint64_t budget) {
  const auto choice = [&](unsigned depth, bool suffix_array) {
    const std::uint64_t words =
        (depth > 0 ? KmerTable::level_start(depth + 1) : 0) +
        (suffix_array ? PackedInts::words_for(shape.rows(), position_width(shape)) : 0);
    return TableChoice{depth, suffix_array, words * sizeof(std::uint64_t) * shape.transform_count};
  };
  // Deeper than this, most entries would be empty or would never be read.
  const std::uint64_t entries = std::max<std::uint64_t>(std::min(shape.rows(), work) / 4, 1);
  unsigned depth =
      std::min(tuning.kmer_depth, static_cast<unsigned>(std::bit_width(entries) - 1) / 2);
  const bool suffix_array = tuning.whole_suffix_array && shape.sa_rate > 1 &&
                            work / 4 >= shape.rows() &&
                            choice(std::min(depth, shallow_depth), true).bytes <= budget;
  while (depth > 0 && choice(depth, suffix_array).bytes > budget) --depth;
  return choice(depth, suffix_array);
}

void require_room_to_search(const Processor& processor, std::uint64_t index_bytes) {
  processor.memory->require(index_bytes + 2 * min_engine_bytes, "searching this index");
}

}  // namespace

IndexArrays upload_to_search(const Station& station, const IndexArrays& host,
                             const StageReport::Callback& on_progress) {
  require_room_to_search(station.processor, host.bytes());
  return upload(station, host, on_progress);
}

ResidentIndex::ResidentIndex(Processor processor, IndexArrays arrays, const Plan& plan)
    : processor_(std::move(processor)),
      arrays_(std::move(arrays)),
      plan_(plan),
      spare_bytes_(processor_.memory->available()),
      tables_(std::make_shared<Tables>(Tables{arrays_.parts(), {}, {}})) {
  require_room_to_search(processor_, 0);
}

ResidentIndex::~ResidentIndex() {
  try {
    // Otherwise a thread that has used no device would start the first one to free the engines.
    const auto entered = processor_.enter();
    idle_.clear();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device failed, or the process ends.
  }
}

std::shared_ptr<const ResidentIndex::Tables> ResidentIndex::tables() const {
  const std::scoped_lock lock(mutex_);
  return tables_;
}

void ResidentIndex::derive_tables(std::uint64_t work, const StageReport::Callback& on_progress) {
  const std::scoped_lock deriving(deriving_);
  Tables next = *tables();
  const IndexShape& shape = arrays_.shape;
  TableChoice choice{};
  {
    const std::scoped_lock lock(mutex_);
    // The rest is for the table that a deeper one replaces, and for engines to come.
    const std::uint64_t budget = std::min(
        (spare_bytes_ - std::min(spare_bytes_, promised_bytes_)) / 8 * 5, plan_.table_bytes);
    choice = choose_tables(shape, processor_.tuning, work, budget);
    if (choice.bytes <= table_bytes_ || choice.depth < next.parts.bwt[0].kmers.depth) return;
  }

  const Station station(processor_, plan_.engine_threads);
  const StageReport report(*station.engine, on_progress, "derive tables");
  for (unsigned t = 0; t < shape.transform_count; ++t) {
    Bwt& bwt = next.parts.bwt[t];
    if (choice.depth > bwt.kmers.depth) {
      next.kmers.at(t) = station.engine->derive_kmer_table(bwt, choice.depth);
      bwt.kmers = {next.kmers.at(t).data, choice.depth};
    }
    if (choice.suffix_array && bwt.suffix_array.words == nullptr) {
      next.suffix_arrays.at(t) = station.engine->derive_suffix_array(bwt, position_width(shape));
      bwt.suffix_array = {next.suffix_arrays.at(t).data, position_width(shape)};
    }
  }
  if (shape.transform_count == 1) next.parts.bwt[1] = next.parts.bwt[0];
  report.reach(1);
  const std::scoped_lock lock(mutex_);
  tables_ = std::make_shared<Tables>(std::move(next));
  table_bytes_ = choice.bytes;
}

ResidentIndex::Lease::Lease(ResidentIndex& owner)
    : owner_(owner), entered_(owner.processor_.enter()) {
  const std::scoped_lock lock(owner.mutex_);
  tables_ = owner.tables_;
  if (!owner.idle_.empty()) {
    const auto largest = std::ranges::max_element(owner.idle_, {}, &Engine::allowance);
    engine_ = std::move(*largest);
    owner.idle_.erase(largest);
    return;
  }
  // Each new engine takes at most half of what is left, so any number of callers find room.
  const std::uint64_t taken = owner.table_bytes_ + owner.promised_bytes_;
  const std::uint64_t left = owner.spare_bytes_ - std::min(owner.spare_bytes_, taken);
  engine_ = owner.processor_.make_engine(owner.plan_.engine_threads);
  engine_->set_allowance(std::max(std::min(left / 2, owner.plan_.engine_bytes), min_engine_bytes));
  owner.promised_bytes_ += engine_->allowance();
  owner.idle_.reserve(owner.idle_.capacity() + 1);  // So that giving it back cannot fail.
}

ResidentIndex::Lease::~Lease() {
  try {
    // A search that failed or was cancelled may have left work on this thread's stream.
    engine_->finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an earlier error is on its way.
  }
  const std::scoped_lock lock(owner_.mutex_);
  owner_.idle_.push_back(std::move(engine_));
}

}  // namespace haystack::detail
