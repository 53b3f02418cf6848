// This process's share of the queries, as a stream of batches.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "cli/arguments.hpp"
#include "io/sequence_file.hpp"

namespace haystack::cli {

struct QueryBatch {
  detail::Records records;
  /// How much of the share has been read once this batch ends; 0 if its size is unknown.
  double fraction = 0;
};

using SharedBatch = std::shared_ptr<const QueryBatch>;

/// Reads on the calling thread and parses on another.
class QueryFeed {
 public:
  struct Plan {
    bool overlap;
    detail::ReadOptions reading;
    std::function<std::uint64_t()> batch_bytes;
    std::function<void(SharedBatch)> take;
  };

  /// `inputs` must outlive the feed, and the feed its batches.
  QueryFeed(const std::vector<QueryInput>& inputs, const Shard& shard);

  void run(const Plan& plan);

  double read_seconds = 0, parse_seconds = 0;

 private:
  /// Patterns and plain files are shared out as if they were one file, so that the shards' outputs
  /// join in order. Other files can only be read from the start, and are dealt out query by query.
  struct Part {
    const QueryInput* input;
    bool dealt;
    std::uint64_t begin, end;  ///< In bytes; both 0 for a pipe.
  };

  void feed_patterns(const Part& part, const Plan& plan);
  void feed_file(const Part& part, const Plan& plan);
  void pass_on(const Part& part, std::uint64_t bytes_read, const Plan& plan);
  std::shared_ptr<QueryBatch> empty_batch();

  Shard shard_;
  std::vector<Part> parts_;
  std::uint64_t total_bytes_ = 0, done_bytes_ = 0, dealt_queries_ = 0;

  // Batches are reused, as fresh memory costs more than parsing into it.
  std::mutex mutex_;
  std::vector<std::unique_ptr<QueryBatch>> spare_;
  std::shared_ptr<QueryBatch> filling_;
};

}  // namespace haystack::cli
