// The two sets of suffixes that get sorted. Each member has a mark, a position in the text:
//
//   count()                  the number of members
//   marks(chunk)             which of 64 positions are marks
//   mark_number(i)           the i-th mark
//   at(mark)                 the member's head key and entry
//   for_each_head(word, f)   f(i, head key) for each mark 32 * word + i
#pragma once

#include <cstdint>

#include "build/suffix_keys.hpp"

namespace haystack::detail {

/// The payload is the nibble of the symbol before the suffix, and above it whether it is sampled.
struct AllSuffixes {
  SuffixKeys keys;
  std::uint32_t sa_rate;

  HAYSTACK_HD std::uint64_t count() const { return keys.text.length; }
  HAYSTACK_HD static std::uint64_t mark_number(std::uint64_t i) { return i; }

  HAYSTACK_HD std::uint64_t marks(std::uint64_t chunk) const {
    const std::uint64_t left = count() - lesser(count(), 64 * chunk);
    return left >= 64 ? ~std::uint64_t{0} : low_bits(static_cast<unsigned>(left));
  }

  HAYSTACK_HD KeyedEntry at(std::uint64_t mark) const {
    const SymbolWord window = keys.text.window(static_cast<std::int64_t>(mark) - 1);
    const std::uint64_t key = head_key(window.shifted({}, 1));
    const bool power_of_two = (sa_rate & (sa_rate - 1)) == 0;
    const bool sampled = (power_of_two ? mark & (sa_rate - 1) : mark % sa_rate) == 0;
    return {key, Entry::make(mark, to_nibble(window.at(0)) | (sampled ? 16 : 0), key, 2)};
  }

  template <class Visitor>
  HAYSTACK_HD void for_each_head(std::uint64_t word, Visitor&& visit) const {
    if (32 * word >= count()) return;
    const LongWindow window = keys.text.long_window(32 * word);
    // Past the text's end are separators, so a window of bases lies wholly within it.
    if ((window.plane[2] | window.plane[3]) == 0) {
      std::uint64_t bases = interleaved(window.from(0)), next = interleaved(window.from(32));
      for (unsigned i = 0; i < 32; ++i, bases = bases << 2 | next >> 62, next <<= 2) {
        visit(i, head_key_of_bases(bases));
      }
    } else {
      for (unsigned i = 0; i < 32 && 32 * word + i < count(); ++i) {
        visit(i, head_key(window.from(i)));
      }
    }
  }
};

/// An anchor is marked at the first position that has it; the payload is how far on it lies.
/// Its keys end before any anchor's rank, so ties remain.
struct AnchorSuffixes {
  SuffixKeys keys;

  HAYSTACK_HD std::uint64_t count() const { return keys.anchors.anchor_count; }
  HAYSTACK_HD std::uint64_t marks(std::uint64_t chunk) const {
    return keys.anchors.chunks[chunk].firsts;
  }

  HAYSTACK_HD std::uint64_t mark_number(std::uint64_t i) const {
    const AnchorChunk* chunks = keys.anchors.chunks;
    const std::uint64_t chunk = first_where(keys.anchors.chunk_count, [=](std::uint64_t c) {
      return chunks[c + 1].anchors_before > i;
    });
    std::uint64_t firsts = marks(chunk);
    for (std::uint64_t skip = i - chunks[chunk].anchors_before; skip > 0; --skip) {
      firsts &= firsts - 1;
    }
    return 64 * chunk + lowest_bit(firsts);
  }

  HAYSTACK_HD KeyedEntry at(std::uint64_t mark) const {
    const LongWindow window = keys.text.long_window(mark);
    const unsigned offset = anchor_offset(window.from(0));
    const std::uint64_t key = head_key(window.from(offset));
    const bool in_run = keys.anchors.run_at(mark + offset) != nullptr;
    return {key, Entry::make(mark + offset, offset, key, in_run ? 2 : 0)};
  }

  template <class Visitor>
  HAYSTACK_HD void for_each_head(std::uint64_t word, Visitor&& visit) const {
    auto firsts = static_cast<std::uint32_t>(marks(word / 2) >> (word % 2 * 32));
    for (; firsts != 0; firsts &= firsts - 1) {
      const unsigned i = trailing_zeros(firsts);
      visit(i, at(32 * word + i).head_key);
    }
  }
};

}  // namespace haystack::detail
