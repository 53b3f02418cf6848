// What every search reads.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <haystack/core/fan.hpp>
#include <haystack/core/index_parts.hpp>

#include "search/batch.hpp"
#include "search/diagonals.hpp"
#include "search/reading.hpp"
#include "search/rule_table.hpp"

namespace haystack::detail {

/// A string in the tree of those that match.
struct alignas(16) TreeNode {
  RowPair rows;
  std::uint32_t depth;
  std::uint16_t untried;  ///< The symbols by which it has not been extended yet.
  std::uint16_t tag;      ///< For the walker's own use.
};

struct SearchInput {
  IndexParts index;
  Batch batch;
  RuleTable rules[2];
  Diagonals diagonals;
  TreeNode* stacks;
  std::uint32_t stack_height;

  HAYSTACK_HD const Bwt& bwt(bool mirrored) const { return index.bwt[mirrored ? 1 : 0]; }
  HAYSTACK_HD const RuleTable& rule(bool mirrored) const { return rules[mirrored ? 1 : 0]; }

  /// The symbols that can extend a match of the reading's first `done`.
  HAYSTACK_HD unsigned matching(const Reading& reading, std::uint32_t done) const {
    return rule(reading.mirrored).matching[batch.symbols.at(reading.position(done))];
  }
};

/// How a search shares out its workspace's allowance.
struct SearchLimits {
  std::uint64_t chunk_symbols, seeds, hits, lane_bytes;

  explicit SearchLimits(const Workspace& workspace)
      : chunk_symbols(std::min(workspace.allowance() / 4, workspace.tuning().chunk_symbols)),
        seeds(std::min(workspace.allowance() / 4 / 128, workspace.tuning().page_seeds)),
        hits(std::min(workspace.allowance() / 4 / 48, workspace.tuning().page_hits)),
        lane_bytes(workspace.allowance() / 8) {}
};

/// As many lanes as help, if each takes `bytes`.
template <class Executor>
std::uint64_t lanes_for(const Executor& executor, std::uint64_t tasks, std::uint64_t bytes) {
  return std::min({tasks, executor.max_lanes(), SearchLimits(executor).lane_bytes / bytes});
}

/// The stacks for walking trees; they must outlive the search that `input` is for.
struct Stacks {
  std::uint64_t lanes;
  Buffer<TreeNode> nodes;

  template <class Executor>
  Stacks(Executor& executor, std::uint64_t tasks, SearchInput& input) {
    input.stack_height = static_cast<std::uint32_t>(std::bit_width(input.index.bwt[0].rows));
    lanes = lanes_for(executor, tasks, input.stack_height * sizeof(TreeNode));
    nodes = executor.template scratch<TreeNode>(lanes * input.stack_height);
    input.stacks = nodes.data;
  }
};

}  // namespace haystack::detail
