#include <sys/resource.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "commands.hpp"
#include "device.hpp"
#include "peers.hpp"

namespace haystack::bench {
namespace {

/// Turns progress reports into a row per stage.
class Stages {
 public:
  explicit Stages(std::string place) : place_(std::move(place)) {}

  std::function<void(const Progress&)> callback() {
    return [this](const Progress& progress) {
      const std::string name = "  " + std::string(progress.stage);
      if (rows_.empty() || rows_.back().name != name) {
        rows_.push_back({name, place_});
        watch_ = {};
      }
      rows_.back().seconds = watch_.seconds();
      rows_.back().peak_bytes = std::max(rows_.back().peak_bytes, progress.peak_bytes);
    };
  }

  void add(const std::string& stage, double seconds) {
    rows_.push_back({"  " + stage, place_, seconds});
  }

  /// A row for the whole, and then the stages.
  std::vector<Row> under(const std::string& name, double seconds) const {
    std::vector<Row> rows{{name, place_, seconds}};
    for (const Row& stage : rows_) {
      rows.front().peak_bytes = std::max(rows.front().peak_bytes, stage.peak_bytes);
      seconds -= stage.seconds;
      rows.push_back(stage);
    }
    if (!rows_.empty()) rows.push_back({"  other", place_, seconds});
    return rows;
  }

 private:
  std::string place_;
  std::vector<Row> rows_;
  Stopwatch watch_;
};

struct Motif {
  std::string letters;
  Hit place;
};

/// Writes random motifs at both ends of the genome, and before, across and after the places where
/// positions in the two-strand text outgrow 31 and 32 bits.
std::vector<Motif> plant_motifs(Sequences& genome) {
  constexpr std::uint64_t length = 40;
  const std::uint64_t strand = genome.bases() + genome.size();
  std::vector<std::uint64_t> positions{0, strand - 1 - length};
  for (const std::uint64_t edge : {std::uint64_t{1} << 31, std::uint64_t{1} << 32}) {
    for (const std::uint64_t at : {edge - 2 * length, edge - length / 2, edge + length}) {
      if (at + length >= 2 * strand) continue;
      positions.push_back(at < strand ? at : 2 * strand - 1 - at - length);
    }
  }
  std::vector<Motif> motifs;
  for (const std::uint64_t position : positions) {
    const std::uint64_t sequence = detail::first_where(
        genome.size() - 1, [&](std::uint64_t i) { return genome.start(i + 1) + i + 1 > position; });
    const std::span<char> letters = genome.letters(sequence);
    check(letters.size() >= length, "a sequence is too short for its motif");
    const std::uint64_t start =
        std::min(position - sequence - genome.start(sequence), letters.size() - length);
    Random random = Random(length).stream(position);
    fill_random(letters.subspan(start, length), random);
    motifs.push_back({"", {start, static_cast<std::uint32_t>(sequence), Strand::forward, 0}});
  }
  // Only now are they final, since two may overlap.
  for (Motif& motif : motifs) {
    motif.letters = genome[motif.place.sequence].substr(motif.place.start, length);
  }
  return motifs;
}

void check_motifs(const Index& index, const std::vector<Motif>& motifs) {
  for (const Motif& motif : motifs) {
    Hit place = motif.place;
    std::string letters = motif.letters;
    for (const Strand strand : {Strand::forward, Strand::reverse}) {
      copy_strand(letters, motif.letters, strand);
      place.strand = strand;
      check(index.locate(letters) == std::vector{place},
            "the motif at " + std::to_string(place.start) + " was not located");
    }
  }
}

/// A quick check for every build: pieces of the text are found.
void check_pieces(const Index& index, const Sequences& genome, const Source& source) {
  const Sequences pieces = ReadSimulator(genome, source).fill({1000, 20}, 0);
  for (std::uint64_t i = 0; i < pieces.size(); ++i) {
    const bool plain = pieces[i].find_first_not_of("ACGT") == std::string_view::npos;
    check(!plain || index.count(pieces[i]) != 0, "a piece of the text was not found");
  }
}

std::string peak_resident_memory(const Sequences& genome) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double bytes = 1024 * static_cast<double>(usage.ru_maxrss);
  return "the process peaked at " + format_number(bytes / 1e9) + " GB, or " +
         format_number(bytes / static_cast<double>(genome.bases())) +
         " bytes a base, of which the input takes 1";
}

class BuildRun {
 public:
  BuildRun(const BuildCommand& command, const Source& source, Report& report, std::string place)
      : command_(command), source_(source), report_(report), place_(std::move(place)) {
    // Starts the CUDA context and the threads, and loads the kernels.
    build(Source{.size = 1'000'000, .threads = source.threads}.load(), 0);
  }

  void time_text(const Sequences& genome, const std::vector<Motif>& motifs) {
    Build built = median_build(genome);
    if (place_ == "cpu") built.rows.front().note = peak_resident_memory(genome);
    for (const Row& row : built.rows) report_.add(row);
    const Index index = checked(std::exchange(built.take_index, nullptr), genome);
    if (!motifs.empty()) {
      report_.add({"motifs", place_, seconds_of([&] { check_motifs(index, motifs); }), 0, "", 0,
                   std::to_string(motifs.size()) + " located on both strands"});
    }
    if constexpr (with_cuda) {
      if (place_ == "cpu" || !command_.tables) return;
      Stages stages(place_);
      const Stopwatch watch;
      const DeviceIndex uploaded(
          index, {.max_memory = command_.max_memory, .on_progress = stages.callback()});
      for (const Row& row : stages.under("upload and tables", watch.seconds())) report_.add(row);
    }
  }

  void time_hard_texts(std::uint64_t size) {
    double random_seconds = 0;
    for (const std::string& kind : text_kinds()) {
      if (kind == "genome") continue;
      report_.attempt(kind + " on " + place_, [&] {
        const Sequences text =
            Source{.kind = kind, .size = size, .seed = source_.seed, .threads = source_.threads}
                .load();
        Build built = median_build(text);
        Row& row = built.rows.front();
        if (kind == "random") random_seconds = row.seconds;
        row.name = kind;
        row.note = format_number(row.seconds / random_seconds) + " times random";
        report_.add(row);
        checked(std::exchange(built.take_index, nullptr), text);
      });
    }
  }

 private:
  struct Build {
    std::vector<Row> rows;
    std::function<Index()> take_index;  ///< Owns the index where it was built.
  };

  Build build(const Sequences& genome, std::uint64_t max_memory) const {
    Stages stages(place_);
    Build built;
    const Stopwatch watch;
    Reference reference = genome.reference(source_.threads);
    stages.add("pack", watch.seconds());
    if (place_ == "cpu") {
      const Resources resources{.backend = Backend::cpu,
                                .threads = source_.threads,
                                .max_memory = max_memory,
                                .on_progress = stages.callback()};
      built.take_index = [index = Index::build(std::move(reference), {}, resources)] {
        return index;
      };
    } else if constexpr (with_cuda) {
      const DeviceOptions options{
          .max_memory = max_memory, .tables = false, .on_progress = stages.callback()};
      built.take_index = [index = DeviceIndex::build(std::move(reference), {}, options)] {
        return index.download();
      };
    }
    built.rows = stages.under("build", watch.seconds());
    built.rows.front().amount = 2 * genome.bases();
    built.rows.front().unit = "symbols";
    return built;
  }

  /// The rows of the median build, and the index of the last.
  Build median_build(const Sequences& genome) const {
    std::vector<std::vector<Row>> runs;
    Build built;
    for (unsigned i = 0; i < command_.repeats; ++i) {
      built = {};
      built = build(genome, command_.max_memory);
      runs.push_back(built.rows);
    }
    std::ranges::sort(runs, {}, [](const std::vector<Row>& rows) { return rows.front().seconds; });
    built.rows = runs[runs.size() / 2];
    return built;
  }

  Index checked(std::function<Index()> take_index, const Sequences& genome) {
    const Stopwatch watch;
    Index index = std::exchange(take_index, nullptr)();
    if (!command_.hard) {
      const double density =
          static_cast<double>(index.size_in_bytes()) / static_cast<double>(genome.bases());
      report_.add({"index on the host", place_, watch.seconds(), 0, "", index.size_in_bytes(),
                   format_number(density) + " bytes a base"});
    }
    check_pieces(index, genome, source_);
    if (command_.verify) {
      const Resources resources{.backend = place_ == "cpu" ? Backend::cpu : Backend::cuda,
                                .threads = source_.threads};
      report_.add({"verify", place_, seconds_of([&] { index.verify(resources); })});
    }
    return index;
  }

  const BuildCommand& command_;
  const Source& source_;
  Report& report_;
  std::string place_;
};

}  // namespace

void run(const BuildCommand& command, const Source& source, Report& report) {
  if (command.hard) {
    for (const std::string& place : command.places) {
      BuildRun builds(command, source, report, place);
      for (const std::uint64_t size : {source.size / 10, source.size}) builds.time_hard_texts(size);
    }
    return;
  }
  std::optional<SharedLibrary> libcubwt;
  if (!command.libcubwt.empty()) libcubwt.emplace(command.libcubwt);
  Sequences genome = source.load();
  const std::vector<Motif> motifs = command.motifs ? plant_motifs(genome) : std::vector<Motif>{};
  for (const std::string& place : command.places) {
    report.attempt("build on " + place,
                   [&] { BuildRun(command, source, report, place).time_text(genome, motifs); });
  }
  if (libcubwt) {
    report.attempt("libcubwt",
                   [&] { report.add(time_libcubwt(*libcubwt, genome, source.threads)); });
  }
}

}  // namespace haystack::bench
