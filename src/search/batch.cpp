#include "search/batch.hpp"

namespace haystack::detail {

void check_view(const QueryView& queries) {
  if (queries.size != 0 && queries.offsets == nullptr) {
    throw ArgumentError("a batch of queries has no offsets");
  }
}

ChunkView view_of(const QueryView& queries, const Chunk& chunk) {
  const auto* symbols = static_cast<const char*>(queries.symbols);
  if (symbols == nullptr && chunk.bytes != 0)
    throw ArgumentError("a batch of queries has no symbols");
  return {chunk, symbols != nullptr ? symbols + chunk.first_byte : nullptr,
          queries.offsets + chunk.first_query, queries.encoding};
}

void refuse_offsets() {
  throw ArgumentError("the offsets of a batch of queries must not decrease");
}

void refuse_length(std::uint64_t query, std::uint64_t length) {
  throw LimitError("query " + std::to_string(query) + " has " + std::to_string(length) +
                   " symbols, more than the limit of " + std::to_string(limits::query_length));
}

void refuse_byte(std::uint64_t query, std::uint64_t position, char byte) {
  const std::string shown = byte > ' ' && byte <= '~'
                                ? std::string{'\'', byte, '\''}
                                : "byte " + std::to_string(static_cast<unsigned char>(byte));
  throw InputError("query " + std::to_string(query) + ", position " + std::to_string(position) +
                   ": " + shown + " is not a DNA symbol");
}

}  // namespace haystack::detail
