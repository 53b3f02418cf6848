#include "io/boundaries.hpp"

#include <algorithm>
#include <haystack/core/alphabet.hpp>

namespace haystack::detail {
namespace {

bool is_space(char character) { return static_cast<unsigned char>(character) <= ' '; }

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return line;
}

/// Stricter than the scanner: passing over a true record only makes a piece of work larger.
bool starts_fastq_record(std::string_view text) {
  if (!text.starts_with('@')) return false;
  const std::string_view header = take_line(text).substr(1);

  std::size_t at = 0, letters = 0;
  for (; at < text.size() && text[at] != '+'; ++at) {
    if (is_space(text[at])) continue;
    if (encode(text[at]) == symbol::separator) return false;
    ++letters;
  }
  if (letters == 0 || at == text.size() || text[at - 1] != '\n') return false;
  text.remove_prefix(at + 1);
  if (!header.starts_with(take_line(text))) return false;

  for (at = 0; at < text.size() && letters != 0; ++at) letters -= is_space(text[at]) ? 0 : 1;
  text.remove_prefix(at);
  if (letters != 0 || !take_line(text).empty()) return false;
  const Format next = format_of(text);
  return next == Format::fastq || next == Format::unknown;
}

}  // namespace

std::size_t find_record(std::string_view text, Format format, std::size_t from, std::size_t until) {
  const std::string_view searched = text.substr(0, until);
  for (std::size_t end = searched.find('\n', from); end != std::string_view::npos;
       end = searched.find('\n', end + 1)) {
    const std::string_view rest = text.substr(end + 1);
    if (format == Format::fastq ? starts_fastq_record(rest)
                                : format != Format::fasta || rest.starts_with('>')) {
      return end + 1;
    }
  }
  return std::string_view::npos;
}

}  // namespace haystack::detail
