#include "io/messages.hpp"

namespace haystack::detail {
namespace {

std::string hex(unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  return {digits[byte >> 4], digits[byte & 15]};
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    result += byte < ' ' || byte == 0x7F ? "\\x" + hex(byte) : std::string(1, character);
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::string result = "'";
  return result.append(printable(text.substr(0, longest)))
      .append(text.size() > longest ? "...'" : "'");
}

std::string not_a_symbol(char character) {
  const auto byte = static_cast<unsigned char>(character);
  const bool visible = byte >= ' ' && byte < 0x7F;
  return (visible ? in_quotes({&character, 1}) : "byte 0x" + hex(byte)) +
         " is not a base or an IUPAC nucleotide code";
}

}  // namespace haystack::detail
