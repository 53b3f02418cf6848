// Queries, checked and packed for searching.
#pragma once

#include <cstdint>
#include <haystack/errors.hpp>
#include <haystack/limits.hpp>
#include <haystack/queries.hpp>
#include <string>

#include "parallel/atomics.hpp"
#include "parallel/bytewise.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

/// Queries end to end. It holds no more symbols than the longest query may, so positions in it
/// take 32 bits.
struct Batch {
  PackedText symbols;
  const std::uint64_t* offsets;
  std::uint64_t origin;  ///< The offset of position 0, modulo 2^64.
  std::uint32_t size;

  HAYSTACK_HD std::uint32_t start(std::uint64_t query) const {
    return static_cast<std::uint32_t>(offsets[query] - origin);
  }
  HAYSTACK_HD std::uint32_t end(std::uint64_t query) const { return start(query + 1); }

  /// `position` is within a query.
  HAYSTACK_HD std::uint32_t query_at(std::uint64_t position) const {
    return static_cast<std::uint32_t>(segment_of(offsets, size, position + origin));
  }
};

/// Consecutive queries of a caller's batch.
struct Chunk {
  std::uint64_t first_query, queries;
  std::uint64_t first_byte, bytes;
};

[[noreturn]] void refuse_offsets();
[[noreturn]] void refuse_length(std::uint64_t query, std::uint64_t length);
[[noreturn]] void refuse_byte(std::uint64_t query, std::uint64_t position, char byte);

/// The most queries from `first` on that weigh no more than `limit` symbols, and at least one.
template <class ReadOffset>
Chunk next_chunk(const ReadOffset& offset_of, std::uint64_t first, std::uint64_t size,
                 std::uint64_t limit) {
  constexpr std::uint64_t query_weight = 64;  // For its results.
  const std::uint64_t begin = offset_of(first), batch_end = offset_of(size);
  limit = std::min(limit, limits::query_length);
  const auto too_heavy = [&](std::uint64_t queries, std::uint64_t end) {
    if (end < begin || end > batch_end) refuse_offsets();
    return end - begin > limit || end - begin + queries * query_weight > limit;
  };
  if (!too_heavy(size - first, batch_end)) return {first, size - first, begin, batch_end - begin};
  std::uint64_t fitting = 1;
  for (std::uint64_t step = std::bit_floor(size - first); step > 0; step /= 2) {
    const std::uint64_t more = fitting + step;
    if (more <= size - first && !too_heavy(more, offset_of(first + more))) fitting = more;
  }
  const std::uint64_t end = offset_of(first + fitting);
  if (too_heavy(0, end) && end - begin > limits::query_length) refuse_length(first, end - begin);
  return {first, fitting, begin, end - begin};
}

/// A chunk's bytes and its `queries + 1` offsets, in the executor's memory.
struct ChunkView : Chunk {
  const char* symbols;
  const std::uint64_t* offsets;
  Encoding encoding;
};

/// These throw ArgumentError for a null pointer that would be read.
void check_view(const QueryView& queries);
ChunkView view_of(const QueryView& queries, const Chunk& chunk);

struct PackedBatch {
  Buffer<SymbolWord> words;
  Batch batch;
  std::uint32_t begin, end;  ///< The positions that the queries take.
  bool has_ambiguity, has_long_query;
};

/// Each is all ones until something lowers it.
struct BatchFindings {
  std::uint64_t first_invalid, ordered, only_bases, only_short;
};

template <class Executor>
PackedBatch pack_batch(Executor& executor, const ChunkView& chunk) {
  // Positions start where the bytes would be aligned, so that whole words load quickly.
  const std::uint64_t begin = reinterpret_cast<std::uintptr_t>(chunk.symbols) % 8;
  const std::uint64_t end = begin + chunk.bytes;
  const auto buffer = executor.template scratch<SymbolWord>(PackedText::words_for(end));
  SymbolWord* const words = buffer.data;
  const auto findings_buffer = executor.template scratch<BatchFindings>(1);
  BatchFindings* const findings = findings_buffer.data;
  executor.fill(findings, 0xFF, sizeof(BatchFindings));

  executor.for_each(buffer.size, [=] HAYSTACK_HD(std::uint64_t i) {
    const std::uint64_t first = 32 * (i - PackedText::margin_words);
    if (i < PackedText::margin_words || first >= end) {
      words[i] = SymbolWord::separators();
      return;
    }
    const auto skipped = static_cast<unsigned>(first == 0 ? begin : 0);
    const auto last = static_cast<unsigned>(lesser(end - first, std::uint64_t{32}));
    const char* bytes = chunk.symbols + (first + skipped - begin);
    const PackedBytes packed = skipped == 0 && last == 32
                                   ? pack_32_bytes(bytes, chunk.encoding)
                                   : pack_some_bytes(bytes, skipped, last, chunk.encoding);
    words[i] = packed.word;
    if (packed.invalid != 0) {
      atomic_min(&findings->first_invalid, first + trailing_zeros(packed.invalid));
    }
    if ((packed.word.non_bases() & low_bits(last)) >> skipped != 0) {
      atomic_min(&findings->only_bases, 0);
    }
  });
  const std::uint64_t short_limit = 2 * std::uint64_t{executor.tuning().piece_symbols};
  executor.for_each(chunk.queries, [=] HAYSTACK_HD(std::uint64_t q) {
    if (chunk.offsets[q + 1] < chunk.offsets[q]) atomic_min(&findings->ordered, 0);
    if (chunk.offsets[q + 1] - chunk.offsets[q] > short_limit) atomic_min(&findings->only_short, 0);
  });

  const BatchFindings found = executor.read(findings);
  if (found.ordered == 0) refuse_offsets();
  if (found.first_invalid != unlimited) {
    std::vector<std::uint64_t> offsets(chunk.queries + 1);
    executor.to_host(offsets.data(), chunk.offsets, offsets.size() * sizeof(std::uint64_t));
    const std::uint64_t byte = found.first_invalid - begin;
    const std::uint64_t query = segment_of(offsets.data(), chunk.queries, chunk.first_byte + byte);
    refuse_byte(chunk.first_query + query, chunk.first_byte + byte - offsets[query],
                executor.read(chunk.symbols + byte));
  }
  return {buffer,
          {{words + PackedText::margin_words},
           chunk.offsets,
           chunk.first_byte - begin,
           static_cast<std::uint32_t>(chunk.queries)},
          static_cast<std::uint32_t>(begin),
          static_cast<std::uint32_t>(end),
          found.only_bases == 0,
          found.only_short == 0};
}

}  // namespace haystack::detail
