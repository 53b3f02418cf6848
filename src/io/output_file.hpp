#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "io/file.hpp"

namespace haystack::detail {

/// A file that appears whole or not at all: it is written under a temporary name in the target's
/// folder, synced and renamed. Pipes, devices and "-", standard output, are written directly.
class OutputFile {
 public:
  using Announce = std::function<void(const std::filesystem::path& temporary)>;

  /// A symbolic link is followed, and a file that is replaced passes on its permissions.
  /// `announce` learns the temporary name before that file exists, so no signal comes between.
  explicit OutputFile(const std::filesystem::path& path, const Announce& announce = {})
      : file_(open(path, announce)) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Removes the temporary file unless `commit` succeeded.
  ~OutputFile();

  void write(std::string_view bytes) const { file_.write(bytes); }
  void commit();

 private:
  File open(const std::filesystem::path& path, const Announce& announce);

  std::filesystem::path target_, temporary_;
  File file_;
};

}  // namespace haystack::detail
