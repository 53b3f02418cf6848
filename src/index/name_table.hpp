// From a sequence's name to its number.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "index/arrays.hpp"

namespace haystack::detail {

/// Names end to end, owned by someone else.
struct NameList {
  const char* bytes = nullptr;
  const std::uint64_t* offsets = nullptr;

  std::string_view operator[](std::uint64_t i) const {
    return {bytes + offsets[i], offsets[i + 1] - offsets[i]};
  }
};

inline NameList names_of(const IndexArrays& index) {
  return {index.get<char>(Section::names), index.get<std::uint64_t>(Section::name_offsets)};
}

/// A hash table of sequence numbers, at 16 to 32 bytes a name.
class NameTable {
 public:
  NameTable() = default;
  /// The index's arrays must outlive the table.
  explicit NameTable(const IndexArrays& index);

  std::optional<std::uint32_t> find(std::string_view name) const;

  /// For a list that grows, and may move: takes in its names up to number `count`.
  void extend(NameList names, std::uint64_t count);

 private:
  /// With the hash at hand, neither a probe nor growing the table has to read a name.
  struct Slot {
    std::uint32_t hash, number = vacant;
  };
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  /// The first slot from that of `hash` on that is vacant, or has the hash and a number that
  /// `fits`.
  template <class Test>
  std::size_t probe(std::uint32_t hash, Test fits) const;
  void insert(const Slot& slot);

  NameList names_;
  std::uint64_t count_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(1);
};

}  // namespace haystack::detail
