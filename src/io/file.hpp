// An open file. Every failure is a FileError that names it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "parallel/memory.hpp"

namespace haystack::detail {

/// Throws "cannot ACTION NAME: " and the text of `errno`.
[[noreturn]] void throw_file_error(std::string_view action, std::string_view name);

class File {
 public:
  /// Owns `descriptor`; if that is negative, throws the error of the call that gave it.
  File(int descriptor, std::string_view name);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  /// For reading; "-" is standard input.
  static File open(const std::filesystem::path& path);

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

  /// Nothing for a pipe, a device, or a regular file that is already partly read.
  std::optional<std::uint64_t> size() const;

  /// Fewer than `count` bytes only at the end of the file.
  std::size_t read(char* bytes, std::size_t count, std::optional<std::uint64_t> offset = {}) const;
  void write(std::string_view bytes) const;

  /// The first `size` bytes, read-only and shared with other processes.
  Buffer<const char> map(std::uint64_t size) const;

 private:
  int descriptor_;
  std::string name_;
};

}  // namespace haystack::detail
