// The stages of construction on their own. Both are thread-safe, order symbols by their codes, and
// throw as `Reference::add` and `Index::build` do.
#pragma once

#include <cstdint>
#include <haystack/options.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace haystack {

/// The start of each suffix of a DNA text, in sorted order; one per letter.
HAYSTACK_API std::vector<std::uint64_t> suffix_array(std::string_view text,
                                                     const Resources& resources = {});

/// The Burrows-Wheeler transform of the text followed by `$`, in upper case.
HAYSTACK_API std::string bwt(std::string_view text, const Resources& resources = {});

}  // namespace haystack
