// Tables that only make searches faster, derived from a transform.
#pragma once

#include <cstdint>

#include "index/sample_walk.hpp"
#include "parallel/atomics.hpp"
#include "parallel/executor.hpp"

namespace haystack::detail {

template <class Executor>
Buffer<std::uint64_t> make_kmer_table(Executor& executor, const Bwt& bwt, unsigned depth) {
  auto buffer = executor.template allocate<std::uint64_t>(KmerTable::level_start(depth + 1));
  std::uint64_t* const entries = buffer.data;
  const std::uint64_t root = KmerTable::pack({0, bwt.rows});
  executor.from_host(entries, &root, sizeof(root));
  for (unsigned length = 0; length < depth; ++length) {
    executor.for_each(std::uint64_t{1} << 2 * length, [=] HAYSTACK_HD(std::uint64_t i) {
      const auto low = static_cast<std::uint32_t>(i & low_bits(length));
      const auto high = static_cast<std::uint32_t>(i >> length);
      Rows rows{};
      if (!KmerTable{entries, depth}.read(KmerTable::slot(low, high, length), rows)) {
        rows = {0, bwt.rows};
        for (unsigned t = 0; t < length; ++t) {
          rows = bwt.prepend_base(rows, (low >> t & 1) | (high >> t & 1) << 1);
        }
      }
      const RankBlock first = bwt.block_of(rows.begin), last = bwt.block_of(rows.end);
      for (unsigned base = 0; base < 4; ++base) {
        entries[KmerTable::slot(low | (base & 1) << length, high | base >> 1 << length,
                                length + 1)] =
            KmerTable::pack(
                {bwt.lf_base(first, rows.begin, base), bwt.lf_base(last, rows.end, base)});
      }
    });
  }
  executor.finish();
  return buffer;
}

struct StorePosition {
  static constexpr bool needs_both_ends = false;

  std::uint64_t* words;
  unsigned width;

  HAYSTACK_HD void prefetch_row(std::uint64_t row) const { prefetch(words + row * width / 64); }
  HAYSTACK_HD bool operator()(const RankBlock& /*block*/, std::uint64_t row,
                              std::uint64_t position) const {
    set_packed(words, width, row, position);
    return true;
  }
};

template <class Executor>
Buffer<std::uint64_t> make_suffix_array(Executor& executor, const Bwt& bwt, unsigned width) {
  auto buffer = executor.zeroed(
      executor.template allocate<std::uint64_t>(PackedInts::words_for(bwt.rows, width)));
  walk_samples(executor, bwt, StorePosition{buffer.data, width});
  executor.finish();
  return buffer;
}

}  // namespace haystack::detail
