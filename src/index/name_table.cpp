#include "index/name_table.hpp"

#include <bit>
#include <functional>

namespace haystack::detail {

NameTable::NameTable(const IndexArrays& index) {
  extend(names_of(index), index.shape.sequence_count);
}

std::optional<std::uint32_t> NameTable::find(std::string_view name) const {
  const std::uint32_t number = slots_[slot_of(name)];
  return number == vacant ? std::nullopt : std::optional(number);
}

void NameTable::extend(NameList names, std::uint64_t count) {
  names_ = names;
  if (2 * count > slots_.size()) {
    slots_.assign(std::bit_ceil(2 * count), vacant);
    count_ = 0;
  }
  for (; count_ < count; ++count_) {
    slots_[slot_of(names_[count_])] = static_cast<std::uint32_t>(count_);
  }
}

std::size_t NameTable::slot_of(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot] != vacant && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
  return slot;
}

}  // namespace haystack::detail
