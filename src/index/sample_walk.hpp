// Visits every row with its text position, by walking back from each sample to the one before.
#pragma once

#include <cstdint>
#include <haystack/core/bwt.hpp>

namespace haystack::detail {

/// Task b has the samples of block b; one more task has the end of the text, which is row 0.
/// `visit(block, row, position)` may stop a walk, and may ask for the sample at its far end too.
template <class Visitor>
struct SampleWalk {
  struct State {
    std::uint64_t first_row, pending, sample;
    std::uint64_t row, position;
    std::uint32_t steps_left;
  };

  Bwt bwt;
  Visitor visit;

  HAYSTACK_HD std::uint64_t tasks() const { return bwt.rows / block_rows + 2; }

  HAYSTACK_HD bool start(State& state, std::uint64_t task, std::uint64_t /*lane*/) const {
    if (task + 1 == tasks()) {
      state = {0, 0, 0, 0, bwt.rows - 1, static_cast<std::uint32_t>((bwt.rows - 1) % bwt.sa_rate)};
      return true;
    }
    state.first_row = task * block_rows;
    state.pending = bwt.blocks[task].sampled;
    state.sample = bwt.samples_before_block(state.first_row);
    return next_sample(state);
  }

  HAYSTACK_HD bool step(State& state) const {
    const RankBlock block = bwt.block_of(state.row);
    if (!visit(block, state.row, state.position) || state.steps_left == 0)
      return next_sample(state);
    state.row = bwt.previous_row(block, state.row);
    --state.position;
    --state.steps_left;
    bwt.prefetch_rank(state.row);
    visit.prefetch_row(state.row);
    return true;
  }

 private:
  HAYSTACK_HD bool next_sample(State& state) const {
    if (state.pending == 0) return false;
    state.row = state.first_row + lowest_bit(state.pending);
    state.pending &= state.pending - 1;
    state.position = bwt.samples[state.sample++] * bwt.sa_rate;
    state.steps_left = state.position == 0 ? 0 : bwt.sa_rate - (Visitor::needs_both_ends ? 0 : 1);
    return true;
  }
};

template <class Executor, class Visitor>
void walk_samples(Executor& executor, const Bwt& bwt, const Visitor& visit) {
  const SampleWalk<Visitor> walk{bwt, visit};
  executor.run(walk.tasks(), walk.tasks(), walk);
}

}  // namespace haystack::detail
