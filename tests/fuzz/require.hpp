#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

/// Aborts, which makes libFuzzer keep the input.
inline void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "not true: " << claim << '\n';
  std::abort();
}
