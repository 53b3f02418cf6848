// The command is tested as it is used: from a shell, in a folder of its own.
#pragma once

#include <string>
#include <string_view>

#include "support/random.hpp"
#include "support/scratch.hpp"

namespace test {

struct Outcome {
  int status;
  std::string out, err;
};

/// Scripts run in bash with `set -e -o pipefail` and the built command first on the PATH. They see
/// no GPU unless the tests run on CUDA, and no variable of Slurm or MPI.
class Shell : public Scratch {
 public:
  Outcome run(const std::string& script) const;

  /// The standard output of a script that must succeed.
  std::string output(const std::string& script) const;

  /// Checks that a script fails with one line that holds `cause`, and leaves no new file.
  void check_fails(const std::string& script, const std::string& cause) const;

  /// Writes ref.fa and indexes it as ref.hay.
  void index(std::string_view fasta, const std::string& options = "") const;
};

/// A random genome in ref.fa and ref.hay, and reads in reads.fa, reads.fq and reads.fq.gz.
class Workload : public Shell {
 public:
  explicit Workload(std::size_t bases = 20'000, std::size_t read_count = 300);

  Strings genome, reads;  ///< Named s0, s1... and r0, r1...
};

/// One of each kind of search and of output, to go between `haystack` and the index.
inline constexpr const char* every_search[] = {
    "count -k 1",
    "locate --match degenerate --max-hits 30",
    "smem -l 12",
    "smem -l 12 --min-occ 2 --max-hits 0",
    "mem -l 16 --max-hits 5 --format paf",
};

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace test
