#include "cli/shard.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <haystack/errors.hpp>
#include <haystack/system.hpp>
#include <optional>

#include "cli/values.hpp"
#include "io/messages.hpp"

namespace haystack::cli {
namespace {

constexpr std::uint64_t max_shards = 1'000'000'000;

/// The environment variables that a launcher sets.
struct Launcher {
  const char *rank, *ranks, *local_rank;
  bool is_mpi;
};

// MPI comes first: inside a Slurm job, mpirun starts its daemons with srun.
constexpr std::array<Launcher, 3> launchers{{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", true},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", true},
    // Not SLURM_NTASKS, which a batch script has even where it runs one process.
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", false},
}};

std::optional<std::uint64_t> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return {};
  if (const auto number = to_number(value); number && *number <= max_shards) return number;
  throw ArgumentError(std::string(name) + " is " + detail::in_quotes(value) +
                      ", not a task number");
}

std::optional<Shard> from_launcher() {
  for (const Launcher& launcher : launchers) {
    const auto rank = variable(launcher.rank), ranks = variable(launcher.ranks);
    if (!rank || !ranks) continue;
    if (*rank >= *ranks) {
      throw ArgumentError(std::string(launcher.rank) + " is not below " + launcher.ranks);
    }
    // srun sets the PMI variables too, but not their local rank.
    const std::uint64_t local_rank =
        variable(launcher.local_rank).value_or(variable("SLURM_LOCALID").value_or(*rank));
    return Shard{*rank, *ranks, true, *ranks, local_rank, launcher.is_mpi};
  }
  return {};
}

std::optional<Shard> from_job_array() {
  const auto task = variable("SLURM_ARRAY_TASK_ID");
  if (!task) return {};
  const std::uint64_t count = variable("SLURM_ARRAY_TASK_COUNT").value_or(0);
  const std::uint64_t step = variable("SLURM_ARRAY_TASK_STEP").value_or(1);
  const std::uint64_t first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::uint64_t last = variable("SLURM_ARRAY_TASK_MAX").value_or(first + (count - 1) * step);
  if (count == 0 || step == 0 || last != first + (count - 1) * step || *task < first ||
      *task > last || (*task - first) % step != 0) {
    throw ArgumentError("the job array's tasks are not evenly numbered; give I/N instead");
  }
  return Shard{(*task - first) / step, count, true};
}

Shard from_environment() {
  const std::optional<Shard> rank = from_launcher(), task = from_job_array();
  if (!rank && !task) {
    throw ArgumentError("auto needs a Slurm job array, srun or an MPI launcher; give I/N instead");
  }
  // Each task of an array may start several ranks.
  Shard shard = rank.value_or(Shard{.automatic = true});
  if (task) {
    shard.index += task->index * shard.count;
    shard.count *= task->count;
  }
  if (shard.count > max_shards) throw ArgumentError("there are too many tasks");
  return shard;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  if (text == "auto") return from_environment();
  const std::size_t slash = text.find('/');
  const auto index = to_number(text.substr(0, slash)), count = to_number(text.substr(slash + 1));
  if (slash == std::string_view::npos || !index || !count || *index >= *count ||
      *count > max_shards) {
    throw ArgumentError(detail::in_quotes(text) + " is neither auto nor I/N with I from 0 to N-1");
  }
  return {*index, *count};
}

std::string Shard::own_output(const std::string& path) const {
  if (!automatic) return path;
  std::error_code absent;
  if (path == "-" || std::filesystem::is_other(path, absent)) {
    throw ArgumentError("--shard auto needs -o FILE, to give each rank a file of its own");
  }
  // Padded, so that a shell's `*` lists the files in order.
  const std::string own = std::to_string(index), all = std::to_string(count);
  return path + "." + std::string(all.size() - own.size(), '0') + own + "-of-" + all;
}

std::vector<int> Shard::own_devices(std::vector<int> named) const {
  if (!automatic || (ranks == 1 && !named.empty())) return named;
  if (named.empty()) {
    for (const Device& device : find_devices().usable) named.push_back(device.id);
    if (named.size() <= 1) return {};
  }
  return {named[(ranks == 1 ? index : local_rank) % named.size()]};
}

}  // namespace haystack::cli
