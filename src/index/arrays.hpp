// An index as a list of arrays, wherever they are: mapped, in host memory or on a device.
#pragma once

#include <array>
#include <cstdint>
#include <haystack/core/index_parts.hpp>

#include "parallel/memory.hpp"

namespace haystack::detail {

/// The numbers that fix every array's size. The file holds this struct as it stands.
struct IndexShape {
  struct Transform {
    std::uint64_t rare_blocks, whole_text_row;
  };

  std::uint64_t strand_length;  ///< Bases, and one separator per sequence.
  std::uint64_t sequence_count;
  std::uint64_t name_bytes;
  std::uint32_t sa_rate;
  std::uint16_t transform_count;  ///< 1 for both strands, 2 for the forward strand only.
  std::uint16_t symbols_present;
  std::array<Transform, 2> transforms;

  std::uint64_t rows() const { return 2 * strand_length / transform_count; }
  std::uint64_t blocks() const { return rows() / block_rows + 1; }
  std::uint64_t superblocks() const { return rows() / superblock_rows + 1; }
  unsigned sample_width() const;
  std::uint64_t sample_words() const;
};

/// In file order. The second transform's arrays follow the first's.
enum class Section : std::uint8_t {
  sequence_starts,
  name_offsets,
  names,
  text,
  blocks,
  base_rows,
  links,
  superblocks,
  rare_blocks,
  samples,
};

inline constexpr std::size_t sections_per_transform = 6;
inline constexpr std::size_t section_count = 4 + 2 * sections_per_transform;

constexpr std::size_t section_number(Section section, unsigned transform = 0) {
  return static_cast<std::size_t>(section) + transform * sections_per_transform;
}

/// Zero for a transform that the index does not have.
std::array<std::uint64_t, section_count> section_bytes(const IndexShape& shape);

struct IndexArrays {
  IndexShape shape{};
  std::array<Buffer<const std::byte>, section_count> sections;

  template <class T>
  const T* get(Section section, unsigned transform = 0) const {
    return reinterpret_cast<const T*>(sections.at(section_number(section, transform)).data);
  }

  template <class T>
  void set(Section section, const Buffer<T>& buffer, unsigned transform = 0) {
    sections.at(section_number(section, transform)) = {
        buffer.owner, reinterpret_cast<const std::byte*>(buffer.data), buffer.size * sizeof(T)};
  }

  std::uint64_t bytes() const;
  IndexParts parts() const;
};

}  // namespace haystack::detail
