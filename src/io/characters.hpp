// Tests of every character of a text, sixteen at a time. Left to itself, the compiler turns them
// into branches that random bases defeat.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace haystack::detail {

using CharacterGroup = std::uint8_t __attribute__((vector_size(16)));

/// `passes` compares a group, and so gives all ones for each character that passes.
template <class Test>
inline bool all_pass(std::string_view text, Test passes) {
  constexpr std::size_t width = sizeof(CharacterGroup);
  if (text.empty()) return true;
  char padded[width];
  if (text.size() < width) {
    std::memset(padded, text.front(), width);
    text.copy(padded, width);
    text = {padded, width};
  }
  const auto test_at = [&](std::size_t at) {
    CharacterGroup group;
    std::memcpy(&group, text.data() + at, width);
    return passes(group);
  };
  auto passed = test_at(text.size() - width);
  for (std::size_t at = 0; at + width < text.size(); at += width) passed &= test_at(at);
  using Halves = std::uint64_t __attribute__((vector_size(width)));
  const auto halves = reinterpret_cast<Halves>(passed);
  return ~(halves[0] & halves[1]) == 0;
}

/// Whether the text holds only these lower-case letters, in either case.
template <char... Letters>
bool holds_only(std::string_view text) {
  return all_pass(text, [](CharacterGroup group) { return (((group | 0x20) == Letters) | ...); });
}

inline bool is_all_visible(std::string_view text) {
  return all_pass(text, [](CharacterGroup group) { return (group >= '!') & (group <= '~'); });
}

}  // namespace haystack::detail
