#include <haystack/queries.hpp>

#include "io/sequence_file.hpp"

namespace haystack {

struct QueryReader::State {
  explicit State(const std::filesystem::path& path) : file(path, {}) {}

  detail::SequenceFile file;
  detail::Records records;
  std::uint64_t next = 0;
  bool more = true;
  /// What follows a fault cannot be trusted, so every later call repeats it.
  std::exception_ptr failure;

  /// Whether `next` is a complete record.
  bool fill() {
    if (failure) std::rethrow_exception(failure);
    try {
      while (next == records.size() && more) {
        records.assign_tail(records, next);
        next = 0;
        more = file.read_and_parse(records);
      }
    } catch (...) {
      failure = std::current_exception();
      throw;
    }
    return next < records.size();
  }
};

QueryReader::QueryReader(const std::filesystem::path& path)
    : state_(std::make_unique<State>(path)) {}
QueryReader::QueryReader(QueryReader&&) noexcept = default;
QueryReader& QueryReader::operator=(QueryReader&&) noexcept = default;
QueryReader::~QueryReader() = default;

Queries QueryReader::read(std::uint64_t min_symbols) {
  Queries queries;
  std::uint64_t symbols = 0;
  while ((symbols < min_symbols || queries.size() == 0) && state_->fill()) {
    const std::uint64_t i = state_->next++;
    queries.add(state_->records.name(i), state_->records.sequence(i));
    symbols += state_->records.sequence(i).size();
  }
  return queries;
}

}  // namespace haystack
