#include "index/name_table.hpp"

#include <bit>
#include <functional>
#include <utility>

namespace haystack::detail {
namespace {

std::uint32_t hash_of(std::string_view name) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
}

}  // namespace

NameTable::NameTable(const IndexArrays& index) {
  extend(names_of(index), index.shape.sequence_count);
}

template <class Test>
std::size_t NameTable::probe(std::uint32_t hash, Test fits) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
    if (slots_[i].number == vacant || (slots_[i].hash == hash && fits(slots_[i].number))) return i;
  }
}

void NameTable::insert(const Slot& slot) {
  slots_[probe(slot.hash, [](std::uint32_t) { return false; })] = slot;
}

std::optional<std::uint32_t> NameTable::find(std::string_view name) const {
  const auto has_name = [&](std::uint32_t number) { return names_[number] == name; };
  const std::uint32_t number = slots_[probe(hash_of(name), has_name)].number;
  return number == vacant ? std::nullopt : std::optional(number);
}

void NameTable::extend(NameList names, std::uint64_t count) {
  names_ = names;
  if (2 * count > slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * count)))) {
      if (slot.number != vacant) insert(slot);
    }
  }
  for (; count_ < count; ++count_)
    insert({hash_of(names_[count_]), static_cast<std::uint32_t>(count_)});
}

}  // namespace haystack::detail
