// The bytes of a plain or gzip file, block by block.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/file.hpp"
#include "io/growing_array.hpp"

struct z_stream_s;

namespace haystack::detail {

struct Block {
  GrowingArray<char> bytes;
  bool last = false;
  /// What is wrong with the gzip stream after these bytes; the parser knows the line to name.
  std::string fault;

  std::string_view text() const { return {bytes.data(), bytes.size()}; }
};

class BlockReader {
 public:
  /// Blocks start small and double up to `max_block`. A plain regular file is read on `threads`.
  BlockReader(const std::filesystem::path& path, unsigned threads, std::size_t max_block);

  const File& file() const { return file_; }
  /// The size of a regular file, compressed or not.
  std::optional<std::uint64_t> file_size() const { return size_; }
  /// The bytes of the file itself that have been read.
  std::uint64_t bytes_read() const { return position_ - begin_; }

  /// True of a plain regular file, which `select` can then narrow to a range of its bytes.
  bool seekable() const { return size_ && !stream_; }
  void select(std::uint64_t begin, std::uint64_t end);

  /// Replaces the contents of `block`.
  void read(Block& block);

 private:
  std::size_t read_range(char* bytes, std::size_t count);
  std::size_t read_stream(char* bytes, std::size_t count);
  std::size_t decompress(char* bytes, std::size_t count, std::string& fault);
  /// False at the end of the file.
  bool refill();

  File file_;
  std::optional<std::uint64_t> size_;
  unsigned threads_;
  std::size_t max_block_, next_block_;
  std::uint64_t begin_ = 0, position_ = 0, end_;
  GrowingArray<char> input_;
  std::string_view unread_;  ///< Of `input_`.
  std::shared_ptr<z_stream_s> stream_;
  bool inside_member_ = false, ended_ = false;
};

}  // namespace haystack::detail
