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

/// A hash table of sequence numbers alone, at 8 to 16 bytes a name.
class NameTable {
 public:
  NameTable() = default;
  /// The index's arrays must outlive the table.
  explicit NameTable(const IndexArrays& index);

  std::optional<std::uint32_t> find(std::string_view name) const;

  /// For a list that grows, and may move: takes in its names up to number `count`.
  void extend(NameList names, std::uint64_t count);

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  /// The slot that holds `name`, or else the vacant one where it belongs.
  std::size_t slot_of(std::string_view name) const;

  NameList names_;
  std::uint64_t count_ = 0;
  std::vector<std::uint32_t> slots_{vacant};
};

}  // namespace haystack::detail
