// The two sets of suffixes that get sorted. Each member has a mark, a position in the text:
//
//   count()                  the number of members
//   marks(chunk)             which of 64 positions are marks
//   mark_number(i)           the i-th mark
//   at(mark)                 the member's head key and entry
//   label(chunk, pass, out)  gives the marks among 64 positions their labels, where those are not 0
#pragma once

#include <cstdint>

#include "build/label_pass.hpp"

namespace haystack::detail {

/// The symbols of a chunk, and the first ones after it. Its results have a bit for each position.
struct ChunkText {
  LongWindow own;
  SymbolWord next;

  /// Plane `p` of the symbols `offset` places on.
  HAYSTACK_HD std::uint64_t plane(unsigned p, unsigned offset) const {
    return own.plane[p] >> offset | std::uint64_t{next.plane[p]} << 1 << (63 - offset);
  }

  HAYSTACK_HD std::uint64_t non_bases(unsigned offset) const {
    return plane(2, offset) | plane(3, offset);
  }
  HAYSTACK_HD std::uint64_t separators() const {
    return own.plane[0] & own.plane[1] & own.plane[2] & own.plane[3];
  }

  HAYSTACK_HD bool is_one_symbol() const {
    std::uint64_t differs = 0;
    for (unsigned p = 0; p < 4; ++p)
      differs |= (plane(p, 0) ^ plane(p, 1)) | (plane(p, 0) ^ plane(p, 32));
    return differs == 0;
  }

  /// Where the first four symbols allow a head key from `least` to `greatest`.
  template <bool only_bases>
  HAYSTACK_HD std::uint64_t between(std::uint64_t least, std::uint64_t greatest) const {
    const std::uint64_t limit = lesser(greatest, ambiguous_keys - 1);
    std::uint64_t not_below = ~std::uint64_t{0}, not_above = not_below;
    for (unsigned bit = 54; bit < 62; ++bit) {
      const unsigned offset = (61 - bit) / 2;
      const std::uint64_t ones = plane(bit % 2, offset),
                          either = only_bases ? 0 : non_bases(offset);
      not_below = ((least >> bit & 1) != 0 ? ones & not_below : ones | not_below) | either;
      not_above = ((limit >> bit & 1) != 0 ? ~ones | not_above : ~ones & not_above) | either;
    }
    const std::uint64_t inside = least < ambiguous_keys ? not_below & not_above : 0;
    if (only_bases) return inside;
    return (inside & ~non_bases(0)) | (least == 0 ? separators() : 0) |
           (greatest >= ambiguous_keys ? non_bases(0) & ~separators() : 0);
  }
};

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
    const std::int64_t before = static_cast<std::int64_t>(mark) - 1;
    const bool power_of_two = (sa_rate & (sa_rate - 1)) == 0;
    const bool sampled = (power_of_two ? mark & (sa_rate - 1) : mark % sa_rate) == 0;
    const auto keyed = [&](std::uint64_t key, unsigned nibble_before) {
      return KeyedEntry{key, Entry::make(mark, nibble_before | (sampled ? 16 : 0), key, 2)};
    };
    if (std::uint64_t bases = 0; keys.text.read_bases(before, bases)) {
      return keyed(head_key_of_bases(bases << 2), bases >> 62);
    }
    if (keys.text.is_all_n(before)) {
      return keyed(head_key({{0, 0, ~0U, 0}}), to_nibble(symbol::N));
    }
    const SymbolWord window = keys.text.window(before);
    return keyed(head_key(window.shifted({}, 1)), to_nibble(window.at(0)));
  }

  /// Most positions are sifted out, 64 at a time, and most others are told by their first bases.
  HAYSTACK_HD void label(std::uint64_t chunk, const LabelPass& pass, std::uint8_t* out) const {
    const ChunkText text{keys.text.long_window(64 * chunk), keys.text.window(64 * chunk + 64)};
    std::uint64_t candidates = 0, undecided = 0;
    if ((text.non_bases(0) | text.next.non_bases()) == 0) {
      candidates = text.between<true>(pass.least_key, pass.greatest_key);
    } else {
      candidates = text.between<false>(pass.least_key, pass.greatest_key) & marks(chunk);
      for (unsigned i = 0; i < LabelPass::bases; ++i) undecided |= candidates & text.non_bases(i);
      candidates &= ~undecided;
    }
    for (; candidates != 0; candidates &= candidates - 1) {
      const unsigned i = lowest_bit(candidates);
      out[i] = pass.label_by_bases(text.plane(0, i), text.plane(1, i));
      undecided |= std::uint64_t{out[i] == LabelPass::undecided} << i;
    }
    // Suffixes in a run of one symbol rise or fall along it, so its ends can speak for the rest.
    if (undecided == ~std::uint64_t{0} && text.is_one_symbol()) {
      const std::uint32_t range = pass.finder.range_of(keys, at(64 * chunk));
      if (range == pass.finder.range_of(keys, at(64 * chunk + 63))) {
        for (unsigned i = 0; i < 64; ++i) out[i] = pass.label_of(range);
        return;
      }
    }
    for (; undecided != 0; undecided &= undecided - 1) {
      const unsigned i = lowest_bit(undecided);
      out[i] = pass.label_of(keys, at(64 * chunk + i));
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
    const unsigned offset = anchor_offset(keys.text.window(mark));
    std::uint64_t bases = 0;
    const std::uint64_t key = keys.text.read_bases(static_cast<std::int64_t>(mark + offset), bases)
                                  ? head_key_of_bases(bases)
                                  : head_key(keys.text.window(mark + offset));
    const bool in_run = keys.anchors.run_at(mark + offset) != nullptr;
    return {key, Entry::make(mark + offset, offset, key, in_run ? 2 : 0)};
  }

  HAYSTACK_HD void label(std::uint64_t chunk, const LabelPass& pass, std::uint8_t* out) const {
    for (std::uint64_t firsts = marks(chunk); firsts != 0; firsts &= firsts - 1) {
      const unsigned i = lowest_bit(firsts);
      out[i] = pass.label_of(keys, at(64 * chunk + i));
    }
  }
};

}  // namespace haystack::detail
