// From a row to its text position.
#pragma once

#include <cstdint>
#include <haystack/core/bwt.hpp>

namespace haystack::detail {

/// Steps back through the text to a sampled position, which is fewer than `sa_rate` steps away.
/// Like every search here, it makes one round of memory reads per `step` and prefetches the next.
class RowWalk {
 public:
  HAYSTACK_HD void start(const Bwt& bwt, std::uint64_t row) {
    at_ = row;
    steps_ = 0;
    if (bwt.suffix_array.words != nullptr) {
      phase_ = Phase::read_suffix_array;
      prefetch(bwt.suffix_array.address(row));
    } else {
      phase_ = Phase::walk;
      bwt.prefetch_rank(row);
    }
  }

  /// False once `position` is known.
  HAYSTACK_HD bool step(const Bwt& bwt) {
    if (phase_ == Phase::read_suffix_array) {
      at_ = bwt.text_start + bwt.suffix_array[at_];
      return false;
    }
    if (phase_ == Phase::walk) {
      walk(bwt);
    } else if (phase_ == Phase::find_sample) {
      at_ = bwt.samples_before_block(at_) + samples_in_block_;
      prefetch(bwt.samples.address(at_));
      phase_ = Phase::read_sample;
    } else {
      at_ = bwt.text_start + bwt.samples[at_] * bwt.sa_rate + steps_;
      return false;
    }
    return true;
  }

  /// In the two-strand text.
  HAYSTACK_HD std::uint64_t position() const { return at_; }

 private:
  enum class Phase : std::uint8_t { read_suffix_array, walk, find_sample, read_sample };

  HAYSTACK_HD void walk(const Bwt& bwt) {
    const RankBlock block = bwt.block_of(at_);
    const unsigned within = at_ % block_rows;
    if ((block.sampled >> within & 1) != 0) {
      samples_in_block_ = static_cast<std::uint8_t>(popcount(block.sampled & low_bits(within)));
      prefetch(bwt.links + at_ / block_rows);
      prefetch(&bwt.superblocks[at_ / superblock_rows].samples);
      phase_ = Phase::find_sample;
    } else {
      at_ = bwt.previous_row(block, at_);
      ++steps_;
      bwt.prefetch_rank(at_);
    }
  }

  std::uint64_t at_;  ///< A row, then a sample's number, then the position.
  std::uint32_t steps_;
  std::uint8_t samples_in_block_;
  Phase phase_;
};

}  // namespace haystack::detail
