// What the suites that run on a back end share. Their programs take `--backend=cuda`, and read
//   HAYSTACK_TEST_SCALE   a factor for the number of rounds and the size of large inputs
//   HAYSTACK_TEST_SEED    the one seed to run, as a failure reports it
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <haystack/haystack.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "parallel/tuning.hpp"
#include "support/oracle.hpp"
#include "support/random.hpp"

namespace test {

using haystack::detail::Tuning;

haystack::Backend backend();
bool on_cuda();
haystack::Resources resources(unsigned threads = 2);
/// With a budget for the memory that the back end works in.
haystack::Resources resources_within(std::uint64_t bytes);

std::uint64_t scaled(std::uint64_t amount);
/// Fewer on a GPU, where the smallest job costs milliseconds.
std::vector<std::uint64_t> seeds(std::uint64_t rounds);

/// Sequence i is named "s" and its number.
haystack::Reference reference_of(const Strings& sequences);
haystack::Index build(const Strings& sequences, const haystack::BuildOptions& options = {},
                      const Tuning& tuning = {}, const haystack::Resources& where = resources());
haystack::Searcher prepared_searcher(const haystack::Index& index, const Tuning& tuning = {});

/// Queries as a caller may hold them: in either encoding, after `lead` bytes that are no symbols.
struct Batch {
  explicit Batch(const Strings& queries, haystack::Encoding how = haystack::Encoding::ascii,
                 std::size_t lead = 0);

  haystack::QueryView view() const {
    return {bytes.data(), offsets.data(), offsets.size() - 1, encoding};
  }

  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> offsets;
  haystack::Encoding encoding;
};

using Answers = std::vector<oracle::Answer>;

oracle::Hit plain(const haystack::Hit& hit);
Answers answers_of(const haystack::Results& results);
/// Adds the next page, and checks that it continues those before it.
void join_page(const haystack::Page& page, Answers& answers);
/// As "[0,7)x2 0:+:0 1:-:5~1; [3,9)x1 0:+:4": intervals, counts, hits and their mismatches.
std::string describe(const oracle::Answer& answer);

/// The error that `work` must throw.
template <class Error, class Work>
Error error_from(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("the expected error was not thrown");
}

}  // namespace test
