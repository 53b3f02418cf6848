// Raw blocks of host memory, aligned to 64.
#pragma once

#include <cstddef>

namespace haystack::detail {

/// Blocks of this size or more are mappings of their own.
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Null when there is none left.
void* allocate_host(std::size_t bytes);
void release_host(void* block, std::size_t bytes);

}  // namespace haystack::detail
