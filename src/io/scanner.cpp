#include "io/scanner.hpp"

#include <algorithm>
#include <haystack/core/alphabet.hpp>
#include <haystack/limits.hpp>

#include "io/characters.hpp"
#include "io/messages.hpp"

namespace haystack::detail {
namespace {

bool is_blank(char character) { return character == ' ' || character == '\t'; }

bool is_all_common(std::string_view text) { return holds_only<'a', 'c', 'g', 't', 'n'>(text); }

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

}  // namespace

Format format_of(std::string_view text) {
  const std::size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return Format::unknown;
  return text[first] == '>' ? Format::fasta : text[first] == '@' ? Format::fastq : Format::lines;
}

void Scanner::scan(std::string_view text, Records& records) {
  if (state_.format == Format::unknown) state_.format = format_of(text);
  while (!text.empty()) {
    if (state_ == State{Format::fastq, Field::none} && scan_usual_record(text, records)) continue;
    const std::size_t end = text.find('\n');
    std::string_view line = text.substr(0, end);
    const bool has_return = line.ends_with('\r');
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.empty()) {
      if (state_.after_return) fail_on_return();
      scan_line(line, records);
    }
    if (end == std::string_view::npos) {
      state_.after_return = has_return;
      return;
    }
    end_line();
    text.remove_prefix(end + 1);
  }
}

void Scanner::finish(Records& records) {
  end_line();
  if (state_.expected == Expected::qualities && qualities_ != 0) {
    fail_on_qualities(last_line_, qualities_);
  }
  if (state_.expected != Expected::header) {
    throw ScanError(last_line_,
                    "the FASTQ record is cut short: the file ends before its qualities");
  }
  records.start(line_);
}

void Scanner::skip_with(const Scanner& later) {
  const std::uint64_t lines_before = line_ - 1;
  *this = later;
  line_ += lines_before;
  last_line_ += lines_before;
}

bool Scanner::scan_usual_record(std::string_view& text, Records& records) {
  constexpr std::size_t npos = std::string_view::npos;
  const std::size_t header_end = text.find('\n');
  if (text.front() != '@' || header_end > limits::name_length) return false;
  const std::size_t letters_end = text.find('\n', header_end + 1);
  if (letters_end == npos || text.substr(letters_end, 3) != "\n+\n") return false;

  const std::string_view header = text.substr(1, header_end - 1);
  const std::string_view name = header.substr(0, header.find(' '));
  const std::string_view letters = text.substr(header_end + 1, letters_end - header_end - 1);
  const std::string_view qualities = text.substr(letters_end + 3, letters.size());
  const std::size_t end = letters_end + 3 + letters.size();
  if (end >= text.size() || text[end] != '\n' || name.empty() || letters.empty() ||
      !is_all_visible(name) || header.find('\r', name.size()) != npos || !is_all_common(letters) ||
      !is_all_visible(qualities)) {
    return false;
  }
  records.start(line_);
  records.names.append(name.data(), name.size());
  records.letters.append(letters.data(), letters.size());
  line_ += 4;
  text.remove_prefix(end + 1);
  return true;
}

void Scanner::scan_line(std::string_view text, Records& records) {
  if (state_.field == Field::none) {
    skip_blanks(text);
    if (text.empty()) return;
    if (text.front() == '\r') fail_on_return();
    text.remove_prefix(start_line(text.front(), records));
  }
  if (state_.field == Field::letters) {
    scan_letters(text, records);
  } else if (state_.field == Field::qualities) {
    scan_qualities(text);
  } else if (!text.empty()) {
    const std::size_t stray_return = text.find('\r');
    if (state_.field != Field::comment) scan_name(text.substr(0, stray_return), records);
    if (stray_return != std::string_view::npos) fail_on_return();
  }
}

std::size_t Scanner::start_line(char first, Records& records) {
  if (state_.format == Format::fastq) return start_fastq_line(first, records);
  if (state_.format == Format::fasta && first == '>') return start_header(records);
  if (state_.format == Format::lines) records.start(line_);
  state_.field = Field::letters;
  return 0;
}

std::size_t Scanner::start_fastq_line(char first, Records& records) {
  if (state_.expected == Expected::header) {
    if (first != '@') {
      throw ScanError(line_,
                      "expected the '@' of a FASTQ record: this is stray text, or the record "
                      "before has the wrong number of qualities");
    }
    state_.expected = Expected::letters;
    letters_ = qualities_ = 0;
    return start_header(records);
  }
  if (state_.expected == Expected::qualities) {
    state_.field = Field::qualities;
    earlier_qualities_ = qualities_;
    like_header_ = first == '@';
    return 0;
  }
  if (first == '@') {
    throw ScanError(line_, "the FASTQ record before this '@' is cut short: it has no '+' line");
  }
  if (first == '+') state_.expected = Expected::qualities;
  state_.field = first == '+' ? Field::comment : Field::letters;
  return first == '+' ? 1 : 0;
}

std::size_t Scanner::start_header(Records& records) {
  records.start(line_);
  state_.field = Field::before_name;
  name_length_ = 0;
  return 1;
}

void Scanner::scan_name(std::string_view text, Records& records) {
  if (state_.field == Field::before_name) skip_blanks(text);
  if (text.empty()) return;
  const std::size_t length = std::ranges::find_if(text, is_blank) - text.begin();
  name_length_ += length;
  if (name_length_ > limits::name_length) {
    throw ScanError(
        line_,
        "the name is longer than the limit of " + std::to_string(limits::name_length) + " bytes",
        true);
  }
  records.names.append(text.data(), length);
  state_.field = length < text.size() ? Field::comment : Field::name;
}

void Scanner::scan_letters(std::string_view text, Records& records) {
  const std::size_t before = records.letters.size();
  records.letters.append(text.data(), text.size());
  if (!is_all_common(text)) {
    char* kept = records.letters.data() + before;
    for (const char character : text) {
      if (is_blank(character)) continue;
      if (character == '\r') fail_on_return();
      if (encode(character) == symbol::separator) throw ScanError(line_, not_a_symbol(character));
      *kept++ = character;
    }
    records.letters.resize(kept - records.letters.data());
  }
  letters_ += records.letters.size() - before;
}

void Scanner::scan_qualities(std::string_view text) {
  qualities_ += text.size();
  if (is_all_visible(text)) return;
  for (const char character : text) {
    if (character == '\r') fail_on_return();
    if (is_blank(character)) {
      --qualities_;
    } else if (character < '!' || character > '~') {
      throw ScanError(line_, "a quality is not one of the characters '!' to '~'");
    }
  }
}

void Scanner::end_line() {
  if (state_.field == Field::before_name) throw ScanError(line_, "the header has an empty name");
  if (state_.expected == Expected::qualities && qualities_ >= letters_) {
    if (qualities_ > letters_) {
      // Most likely the qualities fell short, and this line is the next record's header.
      if (like_header_ && earlier_qualities_ != 0)
        fail_on_qualities(last_line_, earlier_qualities_);
      fail_on_qualities(line_, qualities_);
    }
    state_.expected = Expected::header;
  }
  if (state_.field != Field::none) last_line_ = line_;
  state_.field = Field::none;
  state_.after_return = false;
  ++line_;
}

void Scanner::fail_on_return() const {
  throw ScanError(line_, "a carriage return stands inside the line; lines must end in LF or CRLF");
}

void Scanner::fail_on_qualities(std::uint64_t line, std::uint64_t count) const {
  throw ScanError(line, "the FASTQ record has " + std::to_string(letters_) + " bases but " +
                            std::to_string(count) + " qualities");
}

}  // namespace haystack::detail
