// The hits of a whole string, under any rule and with mismatches, a span at a time.
#pragma once

#include <cstdint>

#include "search/schemes.hpp"
#include "search/seed.hpp"
#include "search/tree_walk.hpp"

namespace haystack::detail {

/// A string's tasks are its searches, each in `shares`, so that few queries still fill a GPU.
struct Scheme {
  const SchemeStage* stages;
  std::uint32_t parts, shares;
  std::uint32_t part_size;  ///< Of 2^16 for the whole, rounded up.

  HAYSTACK_HD std::uint32_t tasks() const { return parts * shares; }

  HAYSTACK_HD std::uint32_t part_start(unsigned part, std::uint32_t length) const {
    return static_cast<std::uint32_t>(std::uint64_t{length} * lesser(part * part_size, 1U << 16) >>
                                      16);
  }
};

struct UploadedScheme {
  Buffer<SchemeStage> stages;
  Scheme scheme;

  template <class Executor>
  UploadedScheme(Executor& executor, unsigned mismatches, std::uint64_t strings) {
    const std::vector<SchemeStage>& compiled = scheme_stages(mismatches);
    stages = executor.template scratch<SchemeStage>(compiled.size());
    executor.from_host(stages.data, compiled.data(), compiled.size() * sizeof(SchemeStage));
    const unsigned parts = mismatches + 1;
    const std::uint64_t shares = 4 * executor.max_lanes() / (strings * parts + 1);
    scheme = {stages.data, parts,
              static_cast<std::uint32_t>(std::clamp<std::uint64_t>(shares, 1, 32)),
              static_cast<std::uint32_t>(divide_up(1U << 16, parts))};
  }
};

/// The task that does all of a string's work, and so finds its spans in a fixed order.
inline constexpr std::uint32_t whole_task = ~0U;

class PatternWalk {
 public:
  using Plan = Scheme;

  /// The seed is not empty.
  HAYSTACK_HD void start(const SearchInput& input, const Scheme& scheme, const Seed& seed,
                         std::uint32_t task, std::uint64_t lane) {
    start_ = seed.start;
    length_ = seed.end - seed.start;
    lane_ = static_cast<std::uint32_t>(lane);
    task_ = task;
    start_search(input, scheme, task == whole_task ? 0 : task % scheme.parts);
  }

  HAYSTACK_HD Outcome step(const SearchInput& input, const Scheme& scheme) {
    if (tree_.ended()) {
      if (task_ != whole_task || search_ + 1 == scheme.parts) return Outcome::done;
      start_search(input, scheme, search_ + 1);
      return Outcome::working;
    }
    if (tree_.landed()) {
      extend(input, scheme);
    } else {
      land(input, scheme);
    }
    const bool found = settle(scheme);
    if (tree_.ended()) return found ? Outcome::found : Outcome::working;
    tree_.prefetch(input, stage(scheme).rightward);
    return found ? Outcome::found : Outcome::working;
  }

  HAYSTACK_HD const Span& span() const { return span_; }

 private:
  // A node's tag is its stage, its mismatches in that stage's part, and its mismatches in all.
  static constexpr unsigned part_shift = 8, total_shift = 12;
  /// Shares part this far below the first branch, where the tree is wide and has cost little.
  static constexpr unsigned share_depth = 6;

  HAYSTACK_HD const SchemeStage& stage(const Scheme& scheme) const {
    return scheme.stages[tree_.node.tag & 0xFF];
  }
  HAYSTACK_HD unsigned part_mismatches() const { return tree_.node.tag >> part_shift & 15; }

  HAYSTACK_HD std::uint32_t depth_after(const Scheme& scheme, const SchemeStage& stage) const {
    return scheme.part_start(stage.end_part, length_) -
           scheme.part_start(stage.first_part, length_);
  }

  HAYSTACK_HD Reading reading_of(const Scheme& scheme, const SchemeStage& stage) const {
    const unsigned part = stage.rightward ? stage.first_part : stage.end_part;
    return {start_ + scheme.part_start(part, length_), stage.rightward};
  }

  HAYSTACK_HD void start_search(const SearchInput& input, const Scheme& scheme, unsigned search) {
    search_ = search;
    const SchemeStage& first = scheme.stages[search];
    tree_.start(input, reading_of(scheme, first), depth_after(scheme, first), lane_);
    tree_.node.tag = static_cast<std::uint16_t>(search);
  }

  HAYSTACK_HD void land(const SearchInput& input, const Scheme& scheme) {
    tree_.land(input);
    const std::uint32_t trunk =
        scheme.parts > 1 ? depth_after(scheme, stage(scheme)) : tree_.node.depth;
    const bool shared = task_ != whole_task && scheme.shares > 1;
    share_at_ = shared ? lesser(trunk + share_depth, length_) : ~0U;
  }

  HAYSTACK_HD void extend(const SearchInput& input, const Scheme& scheme) {
    const SchemeStage& now = stage(scheme);
    const unsigned matching = input.matching(reading_of(scheme, now), tree_.node.depth);
    const unsigned further = now.allowed >> part_mismatches();
    const std::uint32_t left = depth_after(scheme, now) - tree_.node.depth;
    const bool may_match = trailing_zeros(further) < left, may_mismatch = further > 1;
    const unsigned symbols = (may_match ? matching : 0) | (may_mismatch ? ~matching & ~1U : 0);
    if ((tree_.descend(input, now.rightward, symbols) & ~matching) != 0) {
      tree_.node.tag += 1U << part_shift | 1U << total_shift;
    }
  }

  HAYSTACK_HD bool in_other_share(const Scheme& scheme) const {
    if (tree_.node.depth != share_at_) return false;
    const auto hash = static_cast<std::uint32_t>(tree_.node.rows.row * 0x9E3779B97F4A7C15 >> 40);
    return hash % scheme.shares != task_ / scheme.parts;
  }

  /// Moves the node past the parts that it completes; true if those were the last.
  HAYSTACK_HD bool settle(const Scheme& scheme) {
    TreeNode& node = tree_.node;
    if (tree_.ended()) return false;
    bool alive = !in_other_share(scheme), complete = false;
    while (alive && !complete && node.depth == depth_after(scheme, stage(scheme))) {
      alive = (stage(scheme).allowed >> part_mismatches() & 1) != 0;
      const std::uint8_t next = stage(scheme).next[part_mismatches()];
      complete = alive && next == SchemeStage::complete;
      node.tag = static_cast<std::uint16_t>(node.tag >> total_shift << total_shift | next);
    }
    if (complete) {
      span_ = {node.rows.count,
               Handle::make(Handle::Kind::rows, node.rows.row, node.tag >> total_shift)};
    }
    if (complete || !alive) tree_.backtrack();
    return complete;
  }

  TreeWalk tree_;
  Span span_;
  std::uint32_t start_, length_, lane_, task_, search_, share_at_;
};

}  // namespace haystack::detail
