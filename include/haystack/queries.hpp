// Batches of queries.
#pragma once

#include <cstdint>
#include <filesystem>
#include <haystack/export.hpp>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace haystack {

/// `ascii` is letters as `encode` reads them; `codes` is one `Symbol` a byte, from 1 to 15.
enum class Encoding : std::uint8_t { ascii, codes };

/// A flat batch that owns nothing: query i is bytes `offsets[i]` to `offsets[i + 1]` of `symbols`.
/// The pointers are to host memory for `Searcher` and to device memory for `DeviceIndex`.
struct QueryView {
  const void* symbols = nullptr;
  const std::uint64_t* offsets = nullptr;  ///< `size + 1` of them, not decreasing.
  std::uint64_t size = 0;
  Encoding encoding = Encoding::ascii;
};

namespace detail {

/// Strings end to end.
struct FlatStrings {
  std::string bytes;
  std::vector<std::uint64_t> offsets{0};

  std::uint64_t size() const { return offsets.size() - 1; }
  std::string_view operator[](std::uint64_t i) const {
    return {bytes.data() + offsets[i], offsets[i + 1] - offsets[i]};
  }
  void push_back(std::string_view text) { offsets.push_back(bytes.append(text).size()); }
  void clear() {
    bytes.clear();
    offsets.assign(1, 0);
  }
};

}  // namespace detail

/// A flat batch of named ASCII queries in host memory. Letters are checked when it is searched.
class Queries {
 public:
  Queries() = default;
  Queries(std::initializer_list<std::string_view> sequences) {
    for (const std::string_view sequence : sequences) add("", sequence);
  }

  void add(std::string_view name, std::string_view sequence) {
    names_.push_back(name);
    sequences_.push_back(sequence);
  }

  std::uint64_t size() const { return sequences_.size(); }
  /// For `i` below `size`. Like the view, these are valid until the batch changes.
  std::string_view name(std::uint64_t i) const { return names_[i]; }
  std::string_view sequence(std::uint64_t i) const { return sequences_[i]; }

  QueryView view() const { return {sequences_.bytes.data(), sequences_.offsets.data(), size()}; }
  operator QueryView() const { return view(); }

 private:
  detail::FlatStrings names_, sequences_;
};

/// Reads FASTA, FASTQ or one sequence a line, plain or gzip, in batches. Not thread-safe.
/// Throws FileError, LimitError, and InputError with the file and line.
class HAYSTACK_API QueryReader {
 public:
  /// The path "-" is standard input.
  explicit QueryReader(const std::filesystem::path& path);
  QueryReader(QueryReader&&) noexcept;
  QueryReader& operator=(QueryReader&&) noexcept;
  ~QueryReader();

  /// The next queries: at least `min_symbols` of them in all, unless the file ends first.
  /// An empty batch means that it has ended.
  Queries read(std::uint64_t min_symbols = std::uint64_t{1} << 26);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace haystack
