// The grammar of FASTA, FASTQ and one-per-line files, as a machine that can stop at any byte.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "io/records.hpp"

namespace haystack::detail {

enum class Format : std::uint8_t { unknown, fasta, fastq, lines };

inline constexpr std::string_view white_space = " \t\r\n";
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The format of a file that starts with `text`; unknown while that is all white space.
Format format_of(std::string_view text);

/// A fault in the text. The parser adds the file's name.
struct ScanError : std::runtime_error {
  ScanError(std::uint64_t at_line, const std::string& cause, bool is_past_limit = false)
      : std::runtime_error(cause), line(at_line), past_limit(is_past_limit) {}

  std::uint64_t line;
  bool past_limit;
};

class Scanner {
 public:
  /// At the start of a line and, in FASTQ, between records. Or else amid a line of letters.
  explicit Scanner(Format format = Format::unknown, bool amid_letters = false)
      : state_{format, amid_letters ? Field::letters : Field::none} {}

  /// Appends to `records`. These throw ScanError.
  void scan(std::string_view text, Records& records);
  void finish(Records& records);

  Format format() const { return state_.format; }
  /// Counted from 1.
  std::uint64_t line() const { return line_; }

  /// Whether the text to come means the same to both scanners.
  bool agrees_with(const Scanner& other) const { return state_ == other.state_; }
  /// Takes over from a scanner that started, in agreement, where this one stands.
  void skip_with(const Scanner& later);

 private:
  /// What the rest of the line holds.
  enum class Field : std::uint8_t { none, before_name, name, comment, letters, qualities };
  /// What the next line of a FASTQ file holds.
  enum class Expected : std::uint8_t { header, letters, qualities };

  struct State {
    Format format;
    Field field;
    Expected expected = Expected::header;
    bool after_return = false;

    bool operator==(const State&) const = default;
  };

  /// A short cut: takes one whole FASTQ record of four plain lines, or else changes nothing.
  bool scan_usual_record(std::string_view& text, Records& records);
  void scan_line(std::string_view text, Records& records);
  /// Returns the number of marker characters to skip.
  std::size_t start_line(char first, Records& records);
  std::size_t start_fastq_line(char first, Records& records);
  std::size_t start_header(Records& records);
  void scan_name(std::string_view text, Records& records);
  void scan_letters(std::string_view text, Records& records);
  void scan_qualities(std::string_view text);
  void end_line();
  [[noreturn]] void fail_on_return() const;
  [[noreturn]] void fail_on_qualities(std::uint64_t line, std::uint64_t count) const;

  State state_;
  std::uint64_t line_ = 1;
  std::uint64_t name_length_ = 0;

  // Of the current FASTQ record.
  std::uint64_t letters_ = 0, qualities_ = 0;
  std::uint64_t earlier_qualities_ = 0;  ///< On lines before this one.
  std::uint64_t last_line_ = 0;          ///< The last one before this that was not blank.
  bool like_header_ = false;             ///< Whether this line of qualities starts with '@'.
};

}  // namespace haystack::detail
