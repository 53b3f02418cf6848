// Sorts as many suffixes as fit in memory at once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <haystack/errors.hpp>
#include <utility>

#include "build/suffix_keys.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

/// Tied groups are numbered in the bits that a tie key leaves, and have two members or more.
inline constexpr std::uint64_t max_range_suffixes = std::uint64_t{2} << (64 - tie_key_bits);

struct SortSpace {
  static constexpr std::uint64_t bytes_per_suffix = 48;

  std::uint64_t capacity = 0;
  std::array<Buffer<std::uint64_t>, 2> keys;
  std::array<Buffer<std::uint64_t>, 3> entries;
  std::array<Buffer<std::uint32_t>, 2> slots;

  /// Drops the contents if it has to grow.
  void reserve(Workspace& workspace, std::uint64_t size) {
    if (size <= capacity) return;
    if (size > max_range_suffixes) {
      throw LimitError("the reference repeats one 30-mer outside tandem runs over 2^28 times");
    }
    *this = {};
    workspace.memory().require(size * bytes_per_suffix, "sorting this reference's repeats");
    for (auto& buffer : keys) buffer = workspace.allocate<std::uint64_t>(size);
    for (auto& buffer : entries) buffer = workspace.allocate<std::uint64_t>(size);
    for (auto& buffer : slots) buffer = workspace.allocate<std::uint32_t>(size);
    capacity = size;
  }

  SortArrays arrays() const {
    return {keys[0].data, keys[1].data, entries[0].data, entries[1].data};
  }
};

struct TieCounts {
  std::uint32_t suffixes, groups;

  HAYSTACK_HD TieCounts operator+(const TieCounts& other) const {
    return {suffixes + other.suffixes, groups + other.groups};
  }
};

/// Puts freshly sorted entries in their slots of `result`, and moves those that are still tied, and
/// have more keys, to the front of the spare arrays, with their group's number for a key.
template <class Executor>
TieCounts separate_ties(Executor& executor, const SortArrays& sorted, std::uint64_t count,
                        unsigned level, const std::uint32_t* slots, std::uint32_t* next_slots,
                        std::uint64_t* result) {
  const std::uint64_t* const keys = sorted.keys;
  return executor.template scan<TieCounts>(
      count,
      [=] HAYSTACK_HD(std::uint64_t i) {
        const bool follows = i > 0 && keys[i] == keys[i - 1];
        const bool leads = i + 1 < count && keys[i] == keys[i + 1];
        const bool open = (follows || leads) && level < Entry{sorted.values[i]}.tie_keys();
        return TieCounts{open, open && !follows};
      },
      [=] HAYSTACK_HD(std::uint64_t i, TieCounts before, TieCounts own) {
        const std::uint64_t slot = slots == nullptr ? i : slots[i];
        if (own.suffixes != 0) {
          sorted.spare_keys[before.suffixes] = std::uint64_t{before.groups + own.groups - 1}
                                               << tie_key_bits;
          sorted.spare_values[before.suffixes] = sorted.values[i];
          next_slots[before.suffixes] = static_cast<std::uint32_t>(slot);
        } else if (i > 0 && keys[i] == keys[i - 1]) {
          result[slot] = sorted.values[i] | Entry::tied_flag;
        } else if (slots != nullptr) {
          result[slot] = sorted.values[i];
        }
      });
}

/// Sorts the first `count` keys and entries of `space`, and returns the entries.
template <class Executor>
const std::uint64_t* sort_range(Executor& executor, const SortSpace& space, const SuffixKeys& keys,
                                std::uint64_t count, unsigned key_bits) {
  SortArrays arrays = space.arrays();
  executor.sort(arrays, count, key_bits, key_bits);
  std::uint64_t* const result = arrays.values;
  const std::uint32_t* slots = nullptr;
  for (unsigned level = 0;; ++level) {
    std::uint32_t* const next_slots = space.slots.at(level % 2).data;
    const TieCounts ties = separate_ties(executor, arrays, count, level, slots, next_slots, result);
    if (ties.suffixes == 0) return result;
    count = ties.suffixes;
    slots = next_slots;
    if (level == 0) arrays.values = space.entries[2].data;
    std::swap(arrays.keys, arrays.spare_keys);
    std::swap(arrays.values, arrays.spare_values);
    executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
      keys.look_ahead(arrays.values, i, count);
      arrays.keys[i] |= keys.tie_key({arrays.values[i]}, level);
    });
    const auto group_bits = static_cast<unsigned>(std::bit_width(ties.groups - 1));
    executor.sort(arrays, count, tie_key_bits + group_bits, tie_key_bits);
  }
}

/// Turns the marks in the first entries of `space` into keys, counted from `least_key`, and
/// entries.
template <class Executor, class Suffixes>
void fetch_heads(Executor& executor, const SortSpace& space, const Suffixes& suffixes,
                 std::uint64_t count, std::uint64_t least_key) {
  const SortArrays arrays = space.arrays();
  executor.for_each(count, [=] HAYSTACK_HD(std::uint64_t i) {
    // Marks mostly rise, so this is where the next few dozen will read.
    const SortText& text = suffixes.keys.text;
    prefetch(text.stored_word(
        static_cast<std::int64_t>(lesser(arrays.values[i] + 2048, text.length - 1))));
    const KeyedEntry suffix = suffixes.at(arrays.values[i]);
    arrays.keys[i] = suffix.head_key - least_key;
    arrays.values[i] = suffix.entry.bits;
  });
}

}  // namespace haystack::detail
