#pragma once

#include <cstdint>
#include <filesystem>
#include <haystack/export.hpp>
#include <memory>
#include <string_view>

namespace haystack {

namespace detail {
struct Access;
class ReferenceData;
}  // namespace detail

/// Named sequences to index, packed at half a byte a base. Building consumes it. Not thread-safe.
class HAYSTACK_API Reference {
 public:
  /// `threads` pack long sequences; 0 means `default_threads()`.
  explicit Reference(unsigned threads = 0);
  Reference(Reference&&) noexcept;
  Reference& operator=(Reference&&) noexcept;
  ~Reference();

  /// Every record of a FASTA or FASTQ file, as by `add_file`.
  static Reference from_file(const std::filesystem::path& path);

  /// Appends a sequence, which may be empty. Throws LimitError, or InputError for a letter that is
  /// no symbol and for a name that is empty, taken or holds white space; then nothing is added.
  void add(std::string_view name, std::string_view sequence);

  /// Appends every record of a FASTA or FASTQ file, plain or gzip; "-" is standard input. Throws
  /// FileError, LimitError, or InputError with the file and line; earlier records may remain.
  void add_file(const std::filesystem::path& path);

 private:
  friend struct detail::Access;
  std::unique_ptr<detail::ReferenceData> data_;
};

}  // namespace haystack
