// The one reader of sequence files, for references and for queries.
#pragma once

#include <cstdint>
#include <filesystem>
#include <haystack/limits.hpp>
#include <string>
#include <vector>

#include "io/block_reader.hpp"
#include "io/records.hpp"
#include "io/scanner.hpp"

namespace haystack::detail {

struct ReadOptions {
  unsigned threads = 1;
  /// Whether a file without headers, one sequence a line, is accepted.
  bool headerless = true;
  std::uint64_t max_length = limits::query_length;
  /// A record may take half of this. A longer one is only measured, for the refusal.
  std::uint64_t max_memory = unlimited;
  /// From 8 bytes up to 1 GiB. Neither of these changes a result.
  std::size_t block_bytes = std::size_t{1} << 20;
  std::size_t min_piece_bytes = std::size_t{1} << 16;
};

/// `read` and `parse` are separate so that two threads can overlap them.
class SequenceFile {
 public:
  SequenceFile(const std::filesystem::path& path, const ReadOptions& options);

  const std::string& name() const { return reader_.file().name(); }
  const BlockReader& reader() const { return reader_; }

  /// Narrows a seekable file to the records of a range of its bytes, before any is read. Ranges
  /// that cover the file share out its records, in order.
  void select(std::uint64_t begin, std::uint64_t end);

  void read(Block& block) { reader_.read(block); }

  /// Appends the next block to `records`, which must still hold the open record. Throws InputError,
  /// LimitError or OutOfMemoryError with the file and line.
  void parse(const Block& block, Records& records);

  /// Both steps. False once the file has ended.
  bool read_and_parse(Records& records);

 private:
  /// A stretch of a block, scanned on a guess about how it starts.
  struct alignas(128) Piece {
    std::size_t start = 0;
    Scanner guess, scanner;
    Records records;
    bool scanned = false;
  };

  void scan(std::string_view text, Records& records);
  void scan_in_pieces(std::string_view text, Records& records);
  void check_start(std::string_view text) const;
  void check_lengths(Records& records);
  std::string place(std::uint64_t line) const;

  ReadOptions options_;
  BlockReader reader_;
  Block block_;
  Scanner scanner_;
  std::vector<Piece> pieces_;
  std::uint64_t begin_ = 0;
  std::uint64_t dropped_letters_ = 0, dropped_line_ = 0;  ///< Of a record that is too long to hold.
  bool at_file_start_ = true;
};

}  // namespace haystack::detail
