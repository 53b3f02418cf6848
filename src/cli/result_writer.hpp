// The last two stages of a search: formatting on several threads, and writing in order.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cli/job.hpp"
#include "cli/lines.hpp"
#include "cli/query_feed.hpp"
#include "cli/worker.hpp"

namespace haystack::cli {

class ResultWriter {
 public:
  /// `threads` format about `round_bytes` of text while the same amount is being written.
  ResultWriter(Job& job, const Index& index, unsigned threads, std::uint64_t round_bytes);

  /// These return once the results before have been formatted.
  void add(const SharedBatch& batch, std::vector<std::uint64_t> counts);
  void add(const SharedBatch& batch, const Page& page);
  /// Makes the output whole, and says if `--max-hits` cut what the lines cannot show.
  void finish();

  double format_seconds = 0, write_seconds = 0;

 private:
  using Format = std::function<void(std::uint64_t begin, std::uint64_t end, Text&)>;
  /// Apart in memory, as each thread keeps changing its own.
  struct alignas(128) Slice {
    Text text;
  };

  void write_items(std::uint64_t count, std::uint64_t name_bytes, const Format& format);
  void count_cut_matches(const detail::Records& queries, const Page& page);

  Job& job_;
  Layout layout_;
  PageFormatter lines_;
  unsigned threads_;
  std::uint64_t slice_bytes_, longest_sequence_name_ = 0;
  std::uint64_t cut_matches_ = 0;
  std::string first_cut_;

  std::array<std::vector<Slice>, 2> rounds_;
  std::size_t turn_ = 0;
  Worker writer_, formatter_;
};

}  // namespace haystack::cli
