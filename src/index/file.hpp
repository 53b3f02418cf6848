// The index file; docs/format.md describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <haystack/options.hpp>
#include <span>
#include <vector>

#include "index/arrays.hpp"
#include "io/output_file.hpp"

namespace haystack::detail {

inline constexpr std::uint32_t format_version = 1;

std::uint64_t file_bytes(const IndexShape& shape);

IndexArrays map_index(const std::filesystem::path& path, const OpenOptions& options);
IndexArrays copy_index(std::span<const std::byte> bytes, const OpenOptions& options);

void save_index(const IndexArrays& index, const std::filesystem::path& path);
/// Writes and commits; `threads` make the checksum.
void save_index(const IndexArrays& index, OutputFile& file, unsigned threads);
std::vector<std::byte> index_bytes(const IndexArrays& index);

}  // namespace haystack::detail
