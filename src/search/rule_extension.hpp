// As `Extension`, under a rule by which a query matches many strings.
#pragma once

#include <cstdint>

#include "search/extension.hpp"
#include "search/tree_walk.hpp"

namespace haystack::detail {

/// One walk finds the deepest level of the tree and its hits. If those are too few, further walks
/// bisect for the deepest level that has enough.
class RuleExtension {
 public:
  static constexpr bool is_exact = false;

  HAYSTACK_HD void start(const SearchInput& input, const Reading& reading, std::uint32_t limit,
                         const Demand& /*demand*/, std::uint64_t lane) {
    reading_ = reading;
    lane_ = static_cast<std::uint32_t>(lane);
    enough_ = {};
    upper_bound_ = limit;
    start_walk(input, limit);
  }

  HAYSTACK_HD bool step(const SearchInput& input, const Demand& demand) {
    if (finishing_) {
      if (finish_.step<false>(input, reading_, limit_, tree_.node.depth)) return true;
      finishing_ = false;
      record(finish_.span(reading_, tree_.node.depth));
      tree_.backtrack();
    } else if (!tree_.landed()) {
      tree_.land(input);
      arrive(input);
    } else if (tree_.descend(input, reading_.mirrored,
                             input.matching(reading_, tree_.node.depth)) != 0) {
      arrive(input);
    }
    if (tree_.ended()) return bisect(input, demand);
    tree_.prefetch(input, reading_.mirrored);
    return true;
  }

  HAYSTACK_HD std::uint32_t length() const { return enough_.depth; }
  HAYSTACK_HD Span span() const { return enough_.hits; }
  HAYSTACK_HD static Diagonal diagonal() { return {Diagonal::none}; }

 private:
  struct Level {
    std::uint32_t depth;
    Span hits;
  };

  HAYSTACK_HD void start_walk(const SearchInput& input, std::uint32_t limit) {
    limit_ = limit;
    deepest_ = {};
    finishing_ = false;
    tree_.start(input, reading_, limit, lane_);
  }

  HAYSTACK_HD void record(const Span& span) {
    if (tree_.node.depth > deepest_.depth) deepest_ = {tree_.node.depth, {}};
    if (tree_.node.depth == deepest_.depth) deepest_.hits.add(span);
  }

  HAYSTACK_HD void arrive(const SearchInput& input) {
    const TreeNode& node = tree_.node;
    const std::uint64_t row = tree_.first_row(reading_.mirrored);
    finishing_ = node.rows.count == 1 && TextFinish::pays(input, node.depth, limit_);
    if (finishing_) return finish_.start(input, reading_, row);
    const auto kind = reading_.mirrored ? Handle::Kind::mirrored_rows : Handle::Kind::rows;
    record({node.rows.count, Handle::make(kind, row)});
    if (node.depth == limit_) tree_.backtrack();
  }

  /// False if no further walk is needed.
  HAYSTACK_HD bool bisect(const SearchInput& input, const Demand& demand) {
    if (deepest_.depth == 0) return false;
    if (deepest_.depth < limit_) upper_bound_ = deepest_.depth;
    if (deepest_.hits.count >= demand.occurrences) {
      enough_ = deepest_;
    } else {
      upper_bound_ = deepest_.depth - 1;
    }
    if (enough_.depth == upper_bound_) return false;
    start_walk(input, upper_bound_ - (upper_bound_ - enough_.depth) / 2);
    return true;
  }

  Reading reading_;
  TreeWalk tree_;
  TextFinish finish_;
  Level deepest_, enough_;
  std::uint32_t limit_, upper_bound_, lane_;
  bool finishing_;
};

}  // namespace haystack::detail
