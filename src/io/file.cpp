#include "io/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "io/messages.hpp"

namespace haystack::detail {

void throw_file_error(std::string_view action, std::string_view name) {
  const int error = errno;
  throw FileError("cannot " + std::string(action) + " " + printable(name) + ": " +
                      std::generic_category().message(error),
                  error);
}

File::File(int descriptor, std::string_view name) : descriptor_(descriptor) {
  if (descriptor < 0) throw_file_error("open", name);
  name_ = printable(name);
}

File::~File() { close(descriptor_); }

File File::open(const std::filesystem::path& path) {
  if (path == "-") return {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input"};
  return {::open(path.c_str(), O_RDONLY | O_CLOEXEC), path.native()};
}

std::optional<std::uint64_t> File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw_file_error("read", name_);
  if (!S_ISREG(status.st_mode) || lseek(descriptor_, 0, SEEK_CUR) != 0) return {};
  return status.st_size;
}

std::size_t File::read(char* bytes, std::size_t count, std::optional<std::uint64_t> offset) const {
  std::size_t done = 0;
  while (done < count) {
    const ssize_t got =
        offset ? pread(descriptor_, bytes + done, count - done, static_cast<off_t>(*offset + done))
               : ::read(descriptor_, bytes + done, count - done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw_file_error("read", name_);
    if (got > 0) done += got;
  }
  return done;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_file_error("write", name_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

Buffer<const char> File::map(std::uint64_t size) const {
  if (size == 0) return {};
  void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (address == MAP_FAILED) throw_file_error("map", name_);
  return {{address, [size](void* mapped) { munmap(mapped, size); }},
          static_cast<const char*>(address),
          size};
}

}  // namespace haystack::detail
