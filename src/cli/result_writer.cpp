#include "cli/result_writer.hpp"

#include <algorithm>
#include <utility>

#include "io/messages.hpp"
#include "parallel/threads.hpp"

namespace haystack::cli {
namespace {

Layout layout_of(const Arguments& arguments) {
  if (arguments.command == Command::locate) return Layout::bed;
  return arguments.paf ? Layout::paf : Layout::intervals;
}

std::uint64_t longest_name(const detail::Records& queries, std::uint64_t first,
                           std::uint64_t count) {
  std::size_t longest = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    longest = std::max(longest, queries.name(first + i).size());
  }
  return longest;
}

}  // namespace

ResultWriter::ResultWriter(Job& job, const Index& index, unsigned threads,
                           std::uint64_t round_bytes)
    : job_(job),
      layout_(layout_of(job.arguments)),
      lines_(index, layout_, job.arguments.max_hits),
      threads_(threads),
      slice_bytes_(round_bytes / threads),
      rounds_{std::vector<Slice>(threads), std::vector<Slice>(threads)},
      writer_(job.threads() > 1),
      formatter_(job.threads() > 1) {
  for (std::uint32_t i = 0; job.arguments.max_hits != 0 && i < index.sequence_count(); ++i) {
    longest_sequence_name_ = std::max(longest_sequence_name_, index.sequence_name(i).size());
  }
}

void ResultWriter::add(const SharedBatch& batch, std::vector<std::uint64_t> counts) {
  formatter_.submit([this, batch, counts = std::move(counts)] {
    write_items(counts.size(), longest_name(batch->records, 0, counts.size()),
                [&](std::uint64_t begin, std::uint64_t end, Text& text) {
                  format_counts(batch->records, counts, begin, end, text);
                });
  });
}

void ResultWriter::add(const SharedBatch& batch, const Page& page) {
  formatter_.submit([this, batch, page] {
    const detail::Records& queries = batch->records;
    write_items(PageFormatter::item_count(page),
                longest_name(queries, page.first_query, page.query_count()),
                [&](std::uint64_t begin, std::uint64_t end, Text& text) {
                  lines_.format(queries, page, begin, end, text);
                });
    if (layout_ != Layout::intervals) count_cut_matches(queries, page);
  });
}

void ResultWriter::finish() {
  formatter_.wait();
  writer_.wait();
  {
    const Timer timer(write_seconds);
    job_.finish();
  }
  if (cut_matches_ == 0) return;
  job_.reporter.note("--max-hits " + std::to_string(job_.arguments.max_hits) + " cut the hits of " +
                     std::to_string(cut_matches_) + (cut_matches_ == 1 ? " match" : " matches") +
                     "; the first, in query " + first_cut_);
}

void ResultWriter::write_items(std::uint64_t count, std::uint64_t name_bytes,
                               const Format& format) {
  constexpr std::uint64_t usual_number_bytes = 32, min_slice_items = 1024;
  const std::uint64_t fitting = std::max<std::uint64_t>(
      slice_bytes_ / (name_bytes + longest_sequence_name_ + usual_number_bytes), 1);
  const std::uint64_t step =
      std::min(fitting, std::max(detail::divide_up(count, threads_), min_slice_items));
  for (std::uint64_t first = 0; first < count; first += step * threads_) {
    const std::span slices =
        std::span(rounds_.at(turn_++ % 2))
            .first(std::min<std::uint64_t>(threads_, detail::divide_up(count - first, step)));
    {
      const Timer timer(format_seconds);
      detail::parallel_for(slices.size(), threads_, [&](std::uint64_t i) {
        const std::uint64_t begin = first + i * step;
        slices[i].text.resize(0);
        format(begin, std::min(begin + step, count), slices[i].text);
      });
    }
    writer_.submit([this, slices] {
      const Timer timer(write_seconds);
      for (const Slice& slice : slices) job_.output.write({slice.text.data(), slice.text.size()});
    });
  }
}

void ResultWriter::count_cut_matches(const detail::Records& queries, const Page& page) {
  for (std::uint64_t q = 0; q < page.query_count(); ++q) {
    for (const Match& match : page.matches_of(q)) {
      const bool seen_before = &match == page.matches.data() && page.earlier_hits != 0;
      if (match.count <= job_.arguments.max_hits || seen_before || cut_matches_++ != 0) continue;
      first_cut_ = detail::in_quotes(queries.name(page.first_query + q)) + ", has " +
                   std::to_string(match.count);
    }
  }
}

}  // namespace haystack::cli
