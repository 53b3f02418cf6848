// One process's share of the queries.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace haystack::cli {

struct Shard {
  std::uint64_t index = 0, count = 1;
  /// Whether Slurm or MPI told the numbers.
  bool automatic = false;
  /// Of the processes that the launcher started together: how many, and this one's number on its
  /// node. A task of a job array is started alone.
  std::uint64_t ranks = 1, local_rank = 0;
  /// MPI launchers pass standard input to rank 0 alone.
  bool under_mpi = false;

  /// "I/N" or "auto". Throws ArgumentError.
  static Shard parse(std::string_view text);

  /// Where share `i` of `size` bytes begins.
  std::uint64_t cut(std::uint64_t size, std::uint64_t i) const {
    return size / count * i + size % count * i / count;
  }

  /// The file that this process writes, when the user named `path`.
  std::string own_output(const std::string& path) const;
  /// The cards that it uses, of those that the user named or else of the node's.
  std::vector<int> own_devices(std::vector<int> named) const;
};

}  // namespace haystack::cli
