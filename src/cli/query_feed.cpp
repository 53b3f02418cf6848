#include "cli/query_feed.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "cli/reporter.hpp"
#include "cli/worker.hpp"

namespace haystack::cli {
namespace {

/// Of the complete records.
std::uint64_t bytes_of(const detail::Records& records) {
  const std::uint64_t count = records.size();
  if (count == 0) return 0;
  return records.letter_starts[count] + records.name_starts[count] + 3 * sizeof count * count;
}

}  // namespace

QueryFeed::QueryFeed(const std::vector<QueryInput>& inputs, const Shard& shard) : shard_(shard) {
  std::uint64_t joined_bytes = 0;
  for (const QueryInput& input : inputs) {
    Part part{&input, input.patterns.empty(), 0, 0};
    for (const std::string& pattern : input.patterns) part.end += pattern.size() + 1;
    std::error_code unknown;
    if (input.path != "-" && std::filesystem::is_regular_file(input.path, unknown)) {
      const detail::BlockReader reader(input.path, 1, detail::ReadOptions().block_bytes);
      part.dealt = !reader.seekable();
      part.end = reader.file_size().value_or(0);
    }
    if (!part.dealt) joined_bytes += part.end;
    parts_.push_back(part);
  }

  std::uint64_t before = 0;
  for (Part& part : parts_) {
    if (!part.dealt) {
      const std::uint64_t size = part.end;
      const auto cut = [&](std::uint64_t i) {
        return std::clamp(shard.cut(joined_bytes, i), before, before + size) - before;
      };
      part.begin = cut(shard.index);
      part.end = cut(shard.index + 1);
      before += size;
    }
    total_bytes_ += part.end - part.begin;
  }
}

void QueryFeed::run(const Plan& plan) {
  filling_ = empty_batch();
  for (const Part& part : parts_) {
    if (!part.input->patterns.empty()) {
      feed_patterns(part, plan);
    } else if (part.dealt || part.begin != part.end) {
      feed_file(part, plan);
    }
    filling_->records.clear();
    done_bytes_ += part.end - part.begin;
  }
}

void QueryFeed::feed_patterns(const Part& part, const Plan& plan) {
  detail::Records& records = filling_->records;
  std::uint64_t at = 0;
  for (const std::string& pattern : part.input->patterns) {
    if (at >= part.begin && at < part.end) {
      records.start(0);
      records.letters.append(pattern.data(), pattern.size());
    }
    at += pattern.size() + 1;
  }
  records.start(0);
  pass_on(part, part.end - part.begin, plan);
}

void QueryFeed::feed_file(const Part& part, const Plan& plan) {
  detail::SequenceFile file(part.input->path, plan.reading);
  if (!part.dealt && shard_.count > 1) file.select(part.begin, part.end);
  std::array<detail::Block, 2> blocks;
  Worker parser(plan.overlap);
  std::size_t turn = 0;
  for (bool more = true; more; ++turn) {
    detail::Block& block = blocks.at(turn % 2);
    {
      const Timer timer(read_seconds);
      file.read(block);
    }
    more = !block.last;
    parser.submit([&, bytes_read = file.reader().bytes_read()] {
      {
        const Timer timer(parse_seconds);
        file.parse(block, filling_->records);
      }
      if (block.last || bytes_of(filling_->records) >= plan.batch_bytes()) {
        pass_on(part, bytes_read, plan);
      }
    });
  }
  parser.wait();
}

void QueryFeed::pass_on(const Part& part, std::uint64_t bytes_read, const Plan& plan) {
  std::shared_ptr<QueryBatch> full = std::exchange(filling_, empty_batch());
  detail::Records& records = full->records;
  filling_->records.assign_tail(records, records.size());
  if (part.dealt && shard_.count > 1) {
    const std::uint64_t next_owner = dealt_queries_ % shard_.count;
    dealt_queries_ += records.size();
    records.keep_every((shard_.index + shard_.count - next_owner) % shard_.count, shard_.count);
  }
  const std::uint64_t size = part.end - part.begin;
  full->fraction = size == 0 ? 0
                             : static_cast<double>(done_bytes_ + std::min(bytes_read, size)) /
                                   static_cast<double>(total_bytes_);
  if (records.size() != 0) plan.take(std::move(full));
}

std::shared_ptr<QueryBatch> QueryFeed::empty_batch() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) {
    spare_.reserve(spare_.capacity() + 1);  // So that giving it back cannot fail.
    spare_.push_back(std::make_unique<QueryBatch>());
  }
  QueryBatch* const batch = spare_.back().release();
  spare_.pop_back();
  batch->records.clear();
  return {batch, [this](QueryBatch* used) {
            const std::scoped_lock returning(mutex_);
            spare_.emplace_back(used);
          }};
}

}  // namespace haystack::cli
