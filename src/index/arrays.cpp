#include "index/arrays.hpp"

#include <algorithm>
#include <bit>

namespace haystack::detail {

unsigned IndexShape::sample_width() const {
  return std::max(1U, static_cast<unsigned>(std::bit_width((rows() - 1) / sa_rate)));
}

std::uint64_t IndexShape::sample_words() const {
  return PackedInts::words_for(divide_up(rows(), sa_rate), sample_width());
}

std::array<std::uint64_t, section_count> section_bytes(const IndexShape& shape) {
  std::array<std::uint64_t, section_count> bytes{};
  const auto set = [&](Section section, std::uint64_t size, unsigned transform = 0) {
    bytes.at(section_number(section, transform)) = size;
  };
  constexpr std::uint64_t word = sizeof(std::uint64_t);
  set(Section::sequence_starts, (shape.sequence_count + 1) * word);
  set(Section::name_offsets, (shape.sequence_count + 1) * word);
  set(Section::names, shape.name_bytes);
  set(Section::text, PackedText::words_for(shape.strand_length) * sizeof(SymbolWord));
  for (unsigned t = 0; t < shape.transform_count; ++t) {
    set(Section::blocks, shape.blocks() * sizeof(RankBlock), t);
    set(Section::base_rows, shape.superblocks() * 4 * word, t);
    set(Section::links, shape.blocks() * sizeof(BlockLinks), t);
    set(Section::superblocks, (shape.superblocks() + 1) * sizeof(Superblock), t);
    set(Section::rare_blocks, shape.transforms.at(t).rare_blocks * sizeof(RareBlock), t);
    set(Section::samples, shape.sample_words() * word, t);
  }
  return bytes;
}

std::uint64_t IndexArrays::bytes() const {
  std::uint64_t total = 0;
  for (const auto& section : sections) total += section.size;
  return total;
}

IndexParts IndexArrays::parts() const {
  IndexParts parts{};
  for (unsigned side = 0; side < 2; ++side) {
    const unsigned t = side < shape.transform_count ? side : 0;
    Bwt& bwt = parts.bwt[side];
    bwt.blocks = get<RankBlock>(Section::blocks, t);
    bwt.base_rows = get<std::uint64_t>(Section::base_rows, t);
    bwt.links = get<BlockLinks>(Section::links, t);
    bwt.superblocks = get<Superblock>(Section::superblocks, t);
    bwt.rare_blocks = get<RareBlock>(Section::rare_blocks, t);
    bwt.samples = {get<std::uint64_t>(Section::samples, t), shape.sample_width()};
    bwt.rows = shape.rows();
    bwt.whole_text_row = shape.transforms.at(t).whole_text_row;
    bwt.text_start = t * shape.strand_length;
    bwt.sa_rate = shape.sa_rate;
    if (shape.sa_rate == 1) bwt.suffix_array = bwt.samples;
  }
  parts.text = {get<SymbolWord>(Section::text) + PackedText::margin_words};
  parts.strand_length = shape.strand_length;
  parts.sequence_starts = get<std::uint64_t>(Section::sequence_starts);
  parts.sequence_count = shape.sequence_count;
  parts.telling_length = static_cast<std::uint32_t>(std::bit_width(shape.rows())) / 2 + 3;
  parts.symbols_present = shape.symbols_present;
  return parts;
}

}  // namespace haystack::detail
