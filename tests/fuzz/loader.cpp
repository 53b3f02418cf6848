// Any bytes are refused, or open as an index that is safe to list and to verify. One that passes
// must then agree with a plain scan of its text.
#include <zlib.h>

#include <cstring>
#include <haystack/haystack.hpp>
#include <string>
#include <vector>

#include "require.hpp"

namespace {

using namespace haystack;

/// Or no changed header would get past its checksum.
void seal_header(std::vector<std::byte>& bytes) {
  constexpr std::size_t checksum_at = 124;
  const auto* start = reinterpret_cast<const Bytef*>(bytes.data());
  if (bytes.size() < checksum_at + sizeof(std::uint32_t)) return;
  const auto sum = static_cast<std::uint32_t>(crc32_z(0, start, checksum_at));
  std::memcpy(&bytes[checksum_at], &sum, sizeof sum);
}

std::vector<Hit> scan_for_gc(const Index& index) {
  std::vector<Hit> hits;
  for (std::uint32_t i = 0; i < index.sequence_count(); ++i) {
    require(index.find_sequence(index.sequence_name(i)).has_value(), "every name is found");
    const std::string text = index.extract(i, 0, index.sequence_length(i));
    for (auto at = text.find("GC"); at != std::string::npos; at = text.find("GC", at + 1)) {
      hits.push_back({at, i, Strand::forward, 0});
      if (!index.forward_only()) hits.push_back({at, i, Strand::reverse, 0});
    }
  }
  return hits;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto given = std::as_bytes(std::span(data, size));
  std::vector<std::byte> bytes(given.begin(), given.end());
  seal_header(bytes);
  try {
    const Index index = Index::from_bytes(bytes, {.checksum = false, .threads = 1});
    const std::vector<Hit> expected = scan_for_gc(index);
    index.verify({.backend = Backend::cpu, .threads = 1, .max_memory = 1 << 30});
    require(index.locate("GC") == expected, "a verified index answers rightly");
  } catch (const IndexFormatError& error) {
    require(std::strchr(error.what(), '\n') == nullptr, "an error is one line");
  }
  return 0;
}
