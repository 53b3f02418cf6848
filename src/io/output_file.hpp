#pragma once

#include <filesystem>
#include <string_view>

#include "io/file.hpp"

namespace haystack::detail {

/// A file that appears whole or not at all: it is written under a temporary name in the target's
/// folder, synced and renamed. Pipes, devices and "-", standard output, are written directly.
class OutputFile {
 public:
  /// A symbolic link is followed, and a file that is replaced passes on its permissions.
  explicit OutputFile(const std::filesystem::path& path) : file_(open(path)) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Removes the temporary file unless `commit` succeeded.
  ~OutputFile();

  void write(std::string_view bytes) const { file_.write(bytes); }
  void commit();

  /// Empty if there is none.
  const std::filesystem::path& temporary() const { return temporary_; }

 private:
  File open(const std::filesystem::path& path);

  std::filesystem::path target_, temporary_;
  File file_;
};

}  // namespace haystack::detail
