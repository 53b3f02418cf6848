// The longest exact match that a reading begins with: the k-mer table, then ranks, then the text.
#pragma once

#include <cstdint>

#include "search/text_finish.hpp"

namespace haystack::detail {

/// What a match must have to be of use.
struct Demand {
  /// A shorter match may be reported as longer than it is, though still shorter than this.
  std::uint32_t length;
  std::uint64_t occurrences;
};

class Extension {
 public:
  static constexpr bool is_exact = true;

  HAYSTACK_HD void start(const SearchInput& input, const Reading& reading, std::uint32_t limit,
                         const Demand& demand, std::uint64_t /*lane*/) {
    reading_ = reading;
    limit_ = limit;
    length_ = 0;
    load_bases(input);
    const Bwt& bwt = input.bwt(reading.mirrored);
    length_ = lesser(lesser(bwt.kmers.depth, demand.length), loaded_);
    if (length_ > 0) {
      rows_.begin = KmerTable::slot(low_, high_, length_);
      prefetch(bwt.kmers.entries + rows_.begin);
      phase_ = Phase::table;
    } else {
      rows_ = {0, bwt.rows};
      phase_ = loaded_ > 0 ? Phase::rank : Phase::found_rows;
    }
  }

  /// False once `length` and `span` are final.
  HAYSTACK_HD bool step(const SearchInput& input, const Demand& demand) {
    // A warp runs through the code of every phase anyway, so its lanes go on as far as they can.
    // A host thread stops after one, to let its prefetch land.
    const Phase first = phase_;
    const auto is_due = [&](Phase phase) { return (on_device() ? phase_ : first) == phase; };
    const Bwt& bwt = input.bwt(reading_.mirrored);
    if (is_due(Phase::table)) phase_ = read_table(input, bwt, demand);
    HAYSTACK_ROLLED
    for (unsigned round = 0; round < rounds_per_step() && is_due(Phase::rank); ++round) {
      phase_ = read_ranks(input, bwt, demand);
    }
    if (is_due(Phase::text) && !finish_.step<true>(input, reading_, limit_, length_)) {
      phase_ = Phase::found_place;
    }
    return phase_ < Phase::found_rows;
  }

  HAYSTACK_HD std::uint32_t length() const { return length_; }

  HAYSTACK_HD Span span() const {
    if (phase_ == Phase::found_place) return finish_.span(reading_, length_);
    const auto kind = reading_.mirrored ? Handle::Kind::mirrored_rows : Handle::Kind::rows;
    return {rows_.size(), Handle::make(kind, rows_.begin)};
  }

  /// Of a rightward reading, if it was finished against the text.
  HAYSTACK_HD Diagonal diagonal() const {
    return phase_ == Phase::found_place ? Diagonal::of(reading_, finish_.text())
                                        : Diagonal{Diagonal::none};
  }

 private:
  enum class Phase : std::uint8_t { table, rank, text, found_rows, found_place };

  HAYSTACK_HD void load_bases(const SearchInput& input) {
    const Bases bases = reading_.ahead(input.batch.symbols, length_);
    low_ = bases.low;
    high_ = bases.high;
    loaded_ = lesser(trailing_zeros(bases.others), limit_ - length_);
  }

  HAYSTACK_HD Phase read_table(const SearchInput& input, const Bwt& bwt, const Demand& demand) {
    if (!bwt.kmers.read(rows_.begin, rows_)) {
      rows_ = {0, bwt.rows};
      length_ = 0;
    } else if (rows_.size() < demand.occurrences) {
      --length_;
      return Phase::found_rows;
    }
    return advance(input, bwt, length_);
  }

  HAYSTACK_HD Phase read_ranks(const SearchInput& input, const Bwt& bwt, const Demand& demand) {
    const Rows longer = bwt.prepend_base(rows_, (low_ & 1) | (high_ & 1) << 1);
    if (longer.size() < demand.occurrences) return Phase::found_rows;
    rows_ = longer;
    ++length_;
    return advance(input, bwt, 1);
  }

  /// Moves past the bases just read, and returns the next phase.
  HAYSTACK_HD Phase advance(const SearchInput& input, const Bwt& bwt, unsigned read) {
    if (length_ == limit_) return Phase::found_rows;
    if (rows_.size() == 1 && TextFinish::pays(input, length_, limit_)) {
      finish_.start(input, reading_, rows_.begin);
      return Phase::text;
    }
    low_ >>= read;
    high_ >>= read;
    loaded_ -= read;
    if (loaded_ == 0) load_bases(input);
    bwt.prefetch_rank(rows_.begin);
    prefetch(bwt.blocks + rows_.end / block_rows);
    return loaded_ != 0 ? Phase::rank : Phase::found_rows;
  }

  Reading reading_;
  Rows rows_;  ///< Before the table is read, `begin` is the slot.
  std::uint32_t limit_, length_;
  std::uint32_t low_, high_, loaded_;  ///< The next bases, and how many.
  Phase phase_;
  TextFinish finish_;
};

}  // namespace haystack::detail
