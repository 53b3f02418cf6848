// What the command line asks for.
#pragma once

#include <cstdint>
#include <haystack/options.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cli/shard.hpp"

namespace haystack::cli {

enum class Command : std::uint8_t { index, count, locate, smem, mem, extract, info, verify };
enum class Verbosity : std::uint8_t { quiet, normal, verbose };

/// A file of queries, or else the `-p` patterns that stand together.
struct QueryInput {
  std::string path{};
  std::vector<std::string> patterns{};
};

struct Arguments {
  Command command = Command::info;
  std::optional<std::string> index;
  std::vector<std::string> references, regions;
  std::vector<QueryInput> queries;  ///< In the order of the command line.
  std::string output = "-";

  Resources resources;
  BuildOptions build;
  bool checksum = true;
  Shard shard;
  Verbosity verbosity = Verbosity::normal;

  MatchRule rule;
  unsigned mismatches = 0;
  std::uint64_t min_occurrences = 1;
  std::uint64_t min_length = 0, max_hits = 0;  ///< These start as the command's own defaults.
  bool paf = false;
};

/// Nothing if the help or the version was asked for, and has been printed. Throws ArgumentError.
std::optional<Arguments> parse_arguments(int argc, char** argv);

}  // namespace haystack::cli
