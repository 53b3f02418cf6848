#include "build/plan.hpp"

#include <algorithm>

#include "build/find_anchors.hpp"
#include "build/range_sort.hpp"

namespace haystack::detail {
namespace {

/// Enough for a sample that cuts even the most ranges evenly.
constexpr std::uint64_t min_capacity = std::uint64_t{1} << 19;
/// Bounds, runs and the scratch space of scans and sorts.
std::uint64_t slack_bytes(std::uint64_t length) { return (std::uint64_t{2} << 20) + length / 100; }

/// The last byte is for the counters of a radix sort.
constexpr std::uint64_t suffix_bytes = SortSpace::bytes_per_suffix + 1;

std::uint64_t plane_bytes(std::uint64_t length) { return anchor_chunks_for(length) * 8; }

/// With less, the passes over the text would far outweigh the sorting.
std::uint64_t min_work_bytes(std::uint64_t length) {
  const std::uint64_t capacity = std::max(std::min(length, min_capacity), length / 300);
  return plane_bytes(length) + capacity * suffix_bytes;
}

}  // namespace

std::uint64_t bytes_to_sort(std::uint64_t length, std::uint64_t output_bytes) {
  const std::uint64_t anchors = length / 11 + head_length;
  const std::uint64_t map = (anchor_chunks_for(length) + 1) * sizeof(AnchorChunk);
  const std::uint64_t ranking = anchors * (anchor_node_bytes + tied_anchor_bytes);
  const std::uint64_t sorting = anchors * sizeof(std::uint32_t) + output_bytes;
  return map + std::max(ranking, sorting) + min_work_bytes(length) + 2 * slack_bytes(length);
}

std::uint64_t bytes_to_build(const IndexShape& shape) {
  const std::uint64_t transform = shape.blocks() * (sizeof(RankBlock) + sizeof(std::uint64_t)) +
                                  shape.sample_words() * sizeof(std::uint64_t);
  return bytes_to_sort(shape.rows(), shape.transform_count * transform);
}

RangePlan plan_ranges(const Workspace& workspace, std::uint64_t suffixes, std::uint64_t length,
                      std::uint64_t reserved, std::uint64_t modest_total) {
  const Memory& memory = workspace.memory();
  reserved += slack_bytes(length);
  memory.require(reserved + min_work_bytes(length), "sorting this reference");
  const std::uint64_t modest = modest_total - std::min(modest_total, memory.used() + reserved);
  const std::uint64_t ample = 2 * min_work_bytes(length);
  const std::uint64_t bytes = std::min(memory.available() - reserved, std::max(modest, ample));

  const Tuning& tuning = workspace.tuning();
  const auto capacity_beside = [&](unsigned planes) {
    const std::uint64_t left = bytes - std::min(bytes, planes * plane_bytes(length));
    return std::min(left / suffix_bytes, tuning.range_suffixes);
  };
  if (suffixes <= capacity_beside(1)) return {suffixes, 1, 1};

  RangePlan best{};
  std::uint64_t least_cost = unlimited;
  for (unsigned planes = 1; planes <= tuning.label_planes; ++planes) {
    const std::uint64_t capacity = std::min(capacity_beside(planes), suffixes);
    if (planes > 1 && capacity < std::min({min_capacity, tuning.range_suffixes, suffixes})) break;
    // Ranges are planned short of the capacity, since their bounds come from a sample.
    const std::uint64_t ranges = divide_up(suffixes, capacity - capacity / 7);
    // In units of reading one plane.
    const std::uint64_t cost = 120 * divide_up(ranges, low_bits(planes)) + ranges * (planes + 8);
    if (cost < least_cost) {
      least_cost = cost;
      best = {capacity, ranges, planes};
    }
  }
  return best;
}

}  // namespace haystack::detail
