// The subcommand `extract`.
#include <algorithm>
#include <haystack/errors.hpp>

#include "cli/job.hpp"
#include "cli/values.hpp"
#include "io/messages.hpp"

namespace haystack::cli {
namespace {

using detail::in_quotes;

struct Region {
  std::uint32_t sequence;
  std::uint64_t start, end;
};

Region parse_region(const Index& index, const std::string& text, Reporter& reporter) {
  // A name may itself hold a colon.
  if (const auto whole = index.find_sequence(text)) {
    return {*whole, 0, index.sequence_length(*whole)};
  }
  const std::size_t colon = text.rfind(':');
  const std::string name = text.substr(0, colon);
  const std::optional<std::uint32_t> sequence = index.find_sequence(name);
  if (!sequence) throw ArgumentError("the index has no sequence named " + in_quotes(name));
  const std::uint64_t length = index.sequence_length(*sequence);

  std::string range = text.substr(colon + 1);
  std::erase(range, ',');
  const std::size_t dash = std::min(range.find('-'), range.size());
  const bool to_end = dash + 1 >= range.size();
  const auto from = to_number(range.substr(0, dash));
  const auto to = to_end ? std::optional(length) : to_number(range.substr(dash + 1));
  if (!from || !to || *from == 0 || (!to_end && *from > *to)) {
    throw ArgumentError(in_quotes(text) + " is not NAME:FROM-TO with FROM from 1 up to TO");
  }
  const std::string the_end = "the end of its sequence, which has " + std::to_string(length);
  if (*from > length) throw ArgumentError(in_quotes(text) + " starts past " + the_end + " bases");
  if (*to > length) reporter.note(in_quotes(text) + " is cut at " + the_end + " bases");
  return {*sequence, *from - 1, std::min(*to, length)};
}

}  // namespace

void run_extract(Job& job) {
  constexpr std::uint64_t line_width = 60;
  const Index index = job.open_index();
  const std::vector<std::string>& names = job.arguments.regions;
  std::vector<Region> regions;
  regions.reserve(names.size());
  for (const std::string& name : names) regions.push_back(parse_region(index, name, job.reporter));

  for (std::size_t i = 0; i < regions.size(); ++i) {
    const auto [sequence, start, end] = regions[i];
    job.print({">", names[i], "\n"});
    for (std::uint64_t at = start; at < end; at += line_width) {
      job.print({index.extract(sequence, at, std::min(at + line_width, end)), "\n"});
    }
  }
}

}  // namespace haystack::cli
