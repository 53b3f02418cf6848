#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <haystack/core/index_view.hpp>
#include <haystack/options.hpp>
#include <haystack/reference.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace haystack {

namespace detail {
struct HostIndex;
}

/// An immutable FM-index in host memory. Copies are cheap and share it; every call is thread-safe.
class HAYSTACK_API Index {
 public:
  /// Throws InputError if the reference has no bases, ArgumentError, DeviceError, or
  /// OutOfMemoryError, before the work starts if the budget cannot suffice.
  static Index build(Reference reference, const BuildOptions& options = {},
                     const Resources& resources = {});

  /// Maps a file, which must not be changed in place while it is open. Throws FileError or
  /// IndexFormatError.
  static Index open(const std::filesystem::path& path, const OpenOptions& options = {});

  /// Copies the bytes of an index file. Throws IndexFormatError.
  static Index from_bytes(std::span<const std::byte> bytes, const OpenOptions& options = {});

  /// Replaces a regular file only once the new one is whole and on disk. Throws FileError.
  void save(const std::filesystem::path& path) const;

  /// The bytes that `save` writes.
  std::vector<std::byte> to_bytes() const;

  /// Checks every row against the index's own text. Throws IndexFormatError at a fault.
  void verify(const Resources& resources = {}) const;

  bool forward_only() const;
  std::uint32_t sa_rate() const;
  std::uint64_t size_in_bytes() const;
  std::uint64_t base_count() const;
  std::uint32_t sequence_count() const;

  /// These throw ArgumentError for a sequence or a region that the index does not have.
  std::string_view sequence_name(std::uint32_t sequence) const;
  std::uint64_t sequence_length(std::uint32_t sequence) const;
  /// The forward strand from `start` up to `end`, counted from 0, in upper case.
  std::string extract(std::uint32_t sequence, std::uint64_t start, std::uint64_t end) const;

  std::optional<std::uint32_t> find_sequence(std::string_view name) const;

  /// One query on the calling thread; `Searcher` is for batches. These throw as its calls do.
  std::uint64_t count(std::string_view query, const CountOptions& options = {}) const;
  std::vector<Hit> locate(std::string_view query, const LocateOptions& options = {}) const;

  /// For host code; valid while any copy of this index lives.
  IndexView view() const;

 private:
  friend struct detail::Access;
  explicit Index(std::shared_ptr<const detail::HostIndex> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::HostIndex> data_;
};

}  // namespace haystack
