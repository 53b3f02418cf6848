// A suffix as a short list of integers that sort as it does: its head key, then its tie keys.
#pragma once

#include <cstdint>

#include "build/anchors.hpp"

namespace haystack::detail {

inline constexpr unsigned head_key_bits = 63;
/// The keys of heads that start with an ambiguity code are this or more.
inline constexpr std::uint64_t ambiguous_keys = std::uint64_t{1} << 62;
inline constexpr unsigned tie_key_bits = 37;
inline constexpr unsigned symbols_per_tie_key = 9;
inline constexpr unsigned spelling_keys = divide_up(head_length, symbols_per_tie_key);
inline constexpr unsigned max_tie_keys = spelling_keys + 2;
/// How far ahead a host thread starts a random read.
inline constexpr unsigned look_ahead_items = 16;

/// The low two bits of a head key say whether it tells the whole head, and else on which side of
/// the heads that it does tell this one falls.
enum HeadKind : std::uint8_t { head_below, head_whole, head_above };

HAYSTACK_HD inline std::uint64_t head_key_of_bases(std::uint64_t interleaved_bases) {
  return interleaved_bases >> (64 - 2 * head_length) << 2 | head_whole;
}

/// Bases take two bits each. A rare symbol ends the key, which is filled up with the least or the
/// greatest base. Heads that start with an ambiguity code sort last, by how long that repeats, so
/// that a run of N needs no spelling out.
HAYSTACK_HD inline std::uint64_t head_key(const SymbolWord& head) {
  const std::uint64_t key = head_key_of_bases(reverse_pairs(interleave(two_planes(head, 0))));
  const unsigned bases = trailing_zeros(head.non_bases());
  if (bases >= head_length) return key;
  const Symbol rare = head.at(bases);
  const std::uint64_t rest = low_bits(2 * (head_length - bases) + 2);
  if (rare == symbol::separator) return (key & ~rest) | head_below;
  if (bases > 0) return ((key | rest) & ~std::uint64_t{3}) | head_above;

  std::uint32_t differs = 1U << head_length;
  for (const std::uint32_t plane : head.plane) differs |= plane ^ (0 - (plane & 1));
  const unsigned repeats = trailing_zeros(differs);
  const unsigned order = head.at(repeats) > rare ? 2 * head_length - repeats : repeats;
  return ambiguous_keys | unsigned{rare} << 8 | order << 2 |
         (repeats == head_length ? head_whole : head_above);
}

/// How many symbols all heads have in common that share this one's key, which is not a whole one.
HAYSTACK_HD inline unsigned symbols_told(const SymbolWord& head) {
  const unsigned bases = trailing_zeros(head.non_bases());
  const std::uint32_t filler = head.at(bases) == symbol::separator ? 0 : ~0U;
  const std::uint32_t unlike_filler = (head.plane[0] ^ filler) | (head.plane[1] ^ filler);
  return 32 - trailing_zeros(reverse_bits(unlike_filler & low_bits(bases)));
}

/// The codes of the head's next symbols that its key does not tell, the first highest.
HAYSTACK_HD inline std::uint64_t spelling(const SymbolWord& head, unsigned level) {
  const unsigned first =
      lesser(symbols_told(head) + level * symbols_per_tie_key, unsigned{head_length});
  std::uint64_t key = 0;
  std::uint32_t carry = ~0U;  // A code is its nibble plus one.
  for (unsigned p = 0; p < 4; carry &= head.plane[p++]) {
    const std::uint64_t bits = ((head.plane[p] ^ carry) & low_bits(head_length)) >> first;
    // Each product puts five bits four places apart, in reverse.
    const auto spread = [](std::uint64_t five) { return (five & 31) * 0x108421 >> 4 & 0x11111; };
    key |= (spread(bits) << 16 | spread(bits >> 5) >> 4) << p;
  }
  return key;
}

/// What travels with a suffix's key through the sorts.
struct Entry {
  static constexpr std::uint64_t tied_flag = std::uint64_t{1} << 52;

  std::uint64_t bits;

  HAYSTACK_HD static Entry make(std::uint64_t position, unsigned payload, std::uint64_t head_key,
                                unsigned tie_keys) {
    const bool needs_spelling = (head_key & 3) != head_whole;
    return {position | std::uint64_t{payload} << 40 | std::uint64_t{needs_spelling} << 48 |
            std::uint64_t{tie_keys + (needs_spelling ? spelling_keys : 0)} << 49};
  }

  HAYSTACK_HD std::uint64_t position() const { return bits & low_bits(40); }
  HAYSTACK_HD unsigned payload() const { return bits >> 40 & 0xFF; }
  HAYSTACK_HD bool needs_spelling() const { return (bits >> 48 & 1) != 0; }
  HAYSTACK_HD unsigned tie_keys() const { return bits >> 49 & 7; }
  /// Whether all its keys equal those of the entry before it.
  HAYSTACK_HD bool tied() const { return (bits & tied_flag) != 0; }
};

struct KeyedEntry {
  std::uint64_t head_key;
  Entry entry;
};

struct SuffixKeys {
  SortText text;
  AnchorMap anchors;
  const std::uint32_t* anchor_ranks;  ///< Null while the anchors themselves are sorted.

  /// Orders suffixes whose earlier keys are equal. In turn: the head spelled out, unless its key
  /// told it; the way that its run ends, if it is in one; the rank of its anchor.
  HAYSTACK_HD std::uint64_t tie_key(Entry entry, unsigned level) const {
    if (level >= entry.tie_keys()) return 0;
    const std::uint64_t position = entry.position();
    if (entry.needs_spelling()) {
      if (level < spelling_keys) return spelling(text.window(position), level);
      level -= spelling_keys;
    }
    const Run* run = anchors.run_at(position);
    if (run == nullptr) return level == 0 ? anchor_rank(position) : 0;
    if (level == 1) return std::uint64_t{run->breaker} << 32 | anchor_rank(run->end);
    const std::uint64_t length = run->end - position;
    return run->rises != 0 ? low_bits(tie_key_bits) - length : length;
  }

  /// For a pass over `count` entries that is at `i`: starts the two reads of later tie keys.
  HAYSTACK_HD void look_ahead(const std::uint64_t* entries, std::uint64_t i,
                              std::uint64_t count) const {
    if (i + 2 * look_ahead_items >= count) return;
    if (const Entry next{entries[i + look_ahead_items]}; next.needs_spelling()) {
      return prefetch(text.stored_word(static_cast<std::int64_t>(next.position())));
    }
    if (anchor_ranks == nullptr) return;
    anchors.prefetch_chunk(Entry{entries[i + 2 * look_ahead_items]}.position());
    prefetch(anchor_ranks + anchors.anchor_of(Entry{entries[i + look_ahead_items]}.position()));
  }

 private:
  HAYSTACK_HD std::uint64_t anchor_rank(std::uint64_t position) const {
    return anchor_ranks == nullptr ? 0 : anchor_ranks[anchors.anchor_of(position)];
  }
};

}  // namespace haystack::detail
