#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <tuple>

namespace haystack::detail {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// The end of a chain of links, which need not exist. Empty if the chain leads through /proc, as
/// /dev/stdout does: that names an open file, which renaming would take from its owner.
fs::path follow_links(fs::path path) {
  std::error_code error;
  while (fs::is_symlink(path, error)) {
    const fs::path folder = fs::canonical(folder_of(path), error);
    if (folder.native().starts_with("/proc/")) return {};
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

}  // namespace

File OutputFile::open(const fs::path& path, const Announce& announce) {
  if (path == "-") return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "standard output"};

  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists ? faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0 : errno != ENOENT) {
    throw_file_error("write", path.native());
  }
  target_ = follow_links(path);
  if (target_.empty() || (exists && !S_ISREG(old.st_mode))) {
    return {::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path.native()};
  }

  // Random, since processes on other nodes may share this folder and this process id.
  std::random_device random;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
  temporary_ = folder_of(target_) / (".haystack-" + std::to_string(number) + ".tmp");
  if (announce) announce(temporary_);
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  const int descriptor = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) throw_file_error("create", path.native());
  if (exists) {
    // Not every user may set these, and not every file system has them.
    std::ignore = fchown(descriptor, geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
    fchmod(descriptor, mode);
  }
  return {descriptor, path.native()};
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  if (fsync(file_.descriptor()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw_file_error("write", file_.name());
  }
  temporary_.clear();
}

}  // namespace haystack::detail
