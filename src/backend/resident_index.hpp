// An index that is ready to search on one processor, with its tables and its engines.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/transfer.hpp"

namespace haystack::detail {

/// Thread-safe.
class ResidentIndex {
 public:
  /// The index with the tables that it had at one time.
  struct Tables {
    IndexParts parts;
    std::array<Buffer<std::uint64_t>, 2> kmers, suffix_arrays;
  };

  struct Plan {
    unsigned engine_threads;
    std::uint64_t engine_bytes;  ///< The scratch memory that an engine would like.
    std::uint64_t table_bytes;   ///< A ceiling, besides that of the budget.
  };

  /// An engine for the calling thread alone, which goes back to the pool once its work is done.
  class Lease {
   public:
    explicit Lease(ResidentIndex& owner);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    Engine& engine() const { return *engine_; }
    const IndexParts& index() const { return tables_->parts; }

   private:
    ResidentIndex& owner_;
    std::shared_ptr<void> entered_;
    std::shared_ptr<const Tables> tables_;
    std::unique_ptr<Engine> engine_;
  };

  /// `arrays` are in the processor's memory.
  ResidentIndex(Processor processor, IndexArrays arrays, const Plan& plan);
  ResidentIndex(const ResidentIndex&) = delete;
  ResidentIndex& operator=(const ResidentIndex&) = delete;
  ~ResidentIndex();

  /// Derives the tables that fit, and that a search of `work` query symbols would repay.
  void derive_tables(std::uint64_t work, const StageReport::Callback& on_progress);

  const Processor& processor() const { return processor_; }
  const IndexArrays& arrays() const { return arrays_; }
  std::shared_ptr<const Tables> tables() const;

 private:
  Processor processor_;
  IndexArrays arrays_;
  Plan plan_;
  std::uint64_t spare_bytes_;

  std::mutex deriving_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Tables> tables_;
  std::uint64_t table_bytes_ = 0, promised_bytes_ = 0;
  std::vector<std::unique_ptr<Engine>> idle_;
};

/// As `upload` to a device, but refuses at once unless a search will fit beside the index.
IndexArrays upload_to_search(const Station& station, const IndexArrays& host,
                             const StageReport::Callback& on_progress);

}  // namespace haystack::detail
