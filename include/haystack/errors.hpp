// What the library throws. It never prints and never exits.
#pragma once

#include <cstdint>
#include <haystack/export.hpp>
#include <stdexcept>
#include <string>

namespace haystack {

/// The base of all errors. `what()` is one line that names the cause.
class HAYSTACK_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option, name or region that makes no sense.
class HAYSTACK_API ArgumentError : public Error {
 public:
  using Error::Error;
};

/// Sequences, or a sequence file, that break the input rules.
class HAYSTACK_API InputError : public Error {
 public:
  using Error::Error;
};

/// Input past one of the limits in <haystack/limits.hpp>.
class HAYSTACK_API LimitError : public Error {
 public:
  using Error::Error;
};

/// Bytes that are not an index, or one that is cut short, damaged or from a newer version.
class HAYSTACK_API IndexFormatError : public Error {
 public:
  using Error::Error;
};

/// No usable CUDA device, or a CUDA call that failed.
class HAYSTACK_API DeviceError : public Error {
 public:
  using Error::Error;
};

/// A file that the system could not open, read or write.
class HAYSTACK_API FileError : public Error {
 public:
  FileError(const std::string& message, int error_number)
      : Error(message), error_number_(error_number) {}

  /// The value of `errno`.
  int error_number() const noexcept { return error_number_; }

 private:
  int error_number_;
};

enum class MemorySpace : std::uint8_t { host, device };

/// A budget, or the memory itself, that does not suffice.
class HAYSTACK_API OutOfMemoryError : public Error {
 public:
  OutOfMemoryError(const std::string& message, MemorySpace space, std::uint64_t bytes_needed)
      : Error(message), space_(space), bytes_needed_(bytes_needed) {}

  MemorySpace space() const noexcept { return space_; }
  std::uint64_t bytes_needed() const noexcept { return bytes_needed_; }

 private:
  MemorySpace space_;
  std::uint64_t bytes_needed_;
};

}  // namespace haystack
