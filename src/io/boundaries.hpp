// Finding where a record starts without reading what comes before it.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/scanner.hpp"

namespace haystack::detail {

/// The first line that starts after `from` and no later than `until`, and that starts a record;
/// `npos` if there is none. A FASTQ record counts only if all of it is in `text`. Wrapped qualities
/// can imitate one, so the caller must check that the text before it ends between records.
std::size_t find_record(std::string_view text, Format format, std::size_t from, std::size_t until);

}  // namespace haystack::detail
