// The maximal hits of the matches that start at one query position, a span at a time.
//
// The walk matches the minimum length, keeps the rows in which the symbol to the left fails the
// rule, and goes on rightward. The rows that drop out at each step are the maximal hits that end
// there.
#pragma once

#include <cstdint>

#include "search/text_finish.hpp"
#include "search/tree_walk.hpp"

namespace haystack::detail {

class MemWalk {
 public:
  struct Plan {
    bool longer_too;  ///< Whether to find the matches that go on past the seed's end.

    HAYSTACK_HD static std::uint32_t tasks() { return 1; }
  };

  /// The seed is the shortest match wanted.
  HAYSTACK_HD void start(const SearchInput& input, const Plan& /*plan*/, const Seed& seed,
                         std::uint32_t /*task*/, std::uint64_t lane) {
    reading_ = Reading::rightward(seed.start);
    min_length_ = seed.end - seed.start;
    limit_ = input.batch.end(seed.query) - seed.start;
    finishing_ = false;
    tree_.start(input, reading_, min_length_, lane);
    tree_.node.tag = seed.start == input.batch.start(seed.query) ? left_maximal : 0;
  }

  HAYSTACK_HD Outcome step(const SearchInput& input, const Plan& plan) {
    if (tree_.ended()) return Outcome::done;
    TreeNode& node = tree_.node;
    if (finishing_) {
      finishing_ = finish_.step<false>(input, reading_, limit_, node.depth);
      return finishing_ ? Outcome::working : report(input, finish_.span(reading_, node.depth));
    }
    if (!tree_.landed()) {
      tree_.land(input);
    } else if (at_left_context()) {
      const unsigned matching = input.matching(Reading::leftward(reading_.from), 0);
      if (tree_.descend(input, false, ~matching) != 0) {
        node.depth = min_length_;
        node.tag = left_maximal;
      }
    } else if (node.depth == limit_) {
      return report(input, rows_as(Handle::Kind::mirrored_rows));
    } else if (extend_right(input, plan)) {
      --node.depth;
      return report(input, rows_as(Handle::Kind::preceded_rows));
    }
    prepare(input, plan);
    return Outcome::working;
  }

  HAYSTACK_HD const Span& span() const { return span_; }
  /// Of the match that `span` is for.
  HAYSTACK_HD std::uint32_t length() const { return length_; }

 private:
  static constexpr std::uint16_t left_maximal = 1;

  HAYSTACK_HD bool at_left_context() const {
    return tree_.node.depth == min_length_ && tree_.node.tag != left_maximal;
  }

  HAYSTACK_HD Span rows_as(Handle::Kind kind) const {
    return {tree_.node.rows.count, Handle::make(kind, tree_.first_row(true))};
  }

  /// True if the child's last symbol fails the rule.
  HAYSTACK_HD bool extend_right(const SearchInput& input, const Plan& plan) {
    const unsigned matching = input.matching(reading_, tree_.node.depth);
    unsigned symbols = matching;
    if (tree_.node.depth >= min_length_) symbols = plan.longer_too ? ~0U : ~matching;
    return (tree_.descend(input, true, symbols) & ~matching) != 0;
  }

  HAYSTACK_HD void prepare(const SearchInput& input, const Plan& plan) {
    const TreeNode& node = tree_.node;
    if (tree_.ended()) return;
    finishing_ = plan.longer_too && node.rows.count == 1 && node.depth >= min_length_ &&
                 !at_left_context() && TextFinish::pays(input, node.depth, limit_);
    if (finishing_) return finish_.start(input, reading_, tree_.first_row(true));
    tree_.prefetch(input, !at_left_context());
  }

  HAYSTACK_HD Outcome report(const SearchInput& input, const Span& span) {
    span_ = span;
    length_ = tree_.node.depth;
    tree_.backtrack();
    if (!tree_.ended()) tree_.prefetch(input, !at_left_context());
    return Outcome::found;
  }

  Reading reading_;
  TreeWalk tree_;
  TextFinish finish_;
  Span span_;
  std::uint32_t min_length_, limit_, length_;
  bool finishing_;
};

}  // namespace haystack::detail
