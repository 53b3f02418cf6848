// Users' text inside one-line messages.
#pragma once

#include <string>
#include <string_view>

namespace haystack::detail {

/// With control characters written as `\x0a`.
std::string printable(std::string_view text);

/// Printable, in quotes, and shortened if it is very long.
std::string in_quotes(std::string_view text);

/// Why a character cannot stand in a sequence.
std::string not_a_symbol(char character);

}  // namespace haystack::detail
