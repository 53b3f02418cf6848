#include "cli/values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <haystack/errors.hpp>
#include <limits>
#include <string>

#include "io/messages.hpp"

namespace haystack::cli {

using detail::in_quotes;

std::optional<std::uint64_t> to_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::uint64_t parse_number(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number = to_number(text);
  if (number && *number >= least && *number <= most) return *number;
  const bool bounded = most != std::numeric_limits<std::uint64_t>::max();
  throw ArgumentError(in_quotes(text) + " is not a whole number from " + std::to_string(least) +
                      (bounded ? " to the limit of " + std::to_string(most) : " up"));
}

std::uint64_t parse_size(std::string_view text) {
  double size = 0;
  const char* end = std::from_chars(text.begin(), text.end(), size, std::chars_format::fixed).ptr;
  std::string unit(end, text.end());
  for (char& letter : unit) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  int power = 0;
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const double bytes = std::ldexp(size, 10 * power++);
    const bool named = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
    if (named && bytes >= 1 && bytes < 0x1p63) return static_cast<std::uint64_t>(std::ceil(bytes));
  }
  throw ArgumentError(in_quotes(text) + " is not a size such as 800M or 12G");
}

std::vector<int> parse_devices(std::string_view text) {
  constexpr std::uint64_t highest = 1023;
  std::vector<int> devices;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    devices.push_back(static_cast<int>(parse_number(text.substr(start, end - start), 0, highest)));
  }
  return devices;
}

}  // namespace haystack::cli
