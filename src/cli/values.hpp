// Numbers as users type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace haystack::cli {

/// Decimal digits alone.
std::optional<std::uint64_t> to_number(std::string_view text);

/// These throw ArgumentError.
std::uint64_t parse_number(std::string_view text, std::uint64_t least, std::uint64_t most);
/// Bytes, or a size such as 800M or 1.5G, in powers of 1024.
std::uint64_t parse_size(std::string_view text);
/// As "0,1".
std::vector<int> parse_devices(std::string_view text);

}  // namespace haystack::cli
