// Each case runs on the GPU first. The CPU then answers the last of the same queries, which both
// times it and checks the GPU.
#include <algorithm>
#include <map>
#include <optional>
#include <type_traits>
#include <utility>

#include "cases.hpp"
#include "device.hpp"
#include "peers.hpp"

namespace haystack::bench {
namespace {

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string ratio(std::uint64_t a, std::uint64_t b) {
  return format_number(static_cast<double>(a) / static_cast<double>(b));
}

/// A row for the queries of a case from `first` on.
Row row_of(const Case& job, const std::string& place, std::uint64_t first,
           const Measurement& measured) {
  const Sequences& queries = job.batch().queries;
  const std::uint64_t count = queries.size() - first;
  Row row{job.name, place, measured.seconds, count, job.unit};
  if (job.unit == "hits") row.amount = measured.hits;
  if (job.unit == "bases") row.amount = queries.bases() - queries.start(first);
  const std::vector<Match>& matches = measured.answers.matches;
  if (std::holds_alternative<SmemOptions>(job.search) && !matches.empty()) {
    const std::uint64_t unique = std::ranges::count(matches, 1U, &Match::count);
    row.note = ratio(measured.matches, count) + " SMEMs a query, " +
               ratio(100 * unique, matches.size()) + "% unique";
  }
  if (measured.hits != 0) {
    row.note += (row.note.empty() ? "" : "; ") + ratio(measured.hits, count) + " hits a query";
  }
  return row;
}

class SearchRun {
 public:
  SearchRun(const SearchCommand& command, const Source& source, Report& report)
      : command_(command), source_(source), report_(report), simulator_(genome_, source) {
    for (Case& job : batch_cases(command, genome_, simulator_, uses_gpu())) {
      if (has(command.cases, job.name)) cases_.push_back(std::move(job));
    }
  }

  void run([[maybe_unused]] const Row& ceiling) {
#if HAYSTACK_WITH_CUDA
    if (uses_gpu()) run_on_gpu(ceiling);
#endif
    if (runs_on("cpu") && !cases_.empty()) run_on_cpu();
    if (!command_.minibwa.empty()) run_minibwa();
  }

 private:
  bool runs_on(std::string_view place) const { return has(command_.places, place); }
  bool uses_gpu() const { return runs_on("device") || runs_on("budget") || runs_on("host"); }

  /// Reports the time of what is no search, and returns its result.
  template <class Work>
  std::invoke_result_t<Work> set_up(const std::string& name, const std::string& place,
                                    const Work& work) {
    const Stopwatch watch;
    auto result = work();
    report_.add({name, place, watch.seconds()});
    return result;
  }

  Searcher prepared(const std::string& place, const Resources& resources, std::uint64_t symbols) {
    return set_up("(prepare)", place, [&] {
      Searcher searcher(index_.value(), resources);
      searcher.prepare(symbols);
      return searcher;
    });
  }

  /// The first answers to a case are checked against the genome, and later ones against those.
  void run_cases(const std::string& place, const std::function<Measurement(const Case&)>& measure) {
    for (const Case& job : cases_) {
      if (!job.everywhere && (place == "budget" || place == "host")) continue;
      report_.attempt(job.name + " on " + place, [&] {
        Measurement measured = measure(job);
        report_.add(row_of(job, place, place == "cpu" ? job.batch().first_checked : 0, measured));
        if (const auto known = answers_.find(job.name); known != answers_.end()) {
          check(measured.answers == known->second, "the answers differ from the first ones");
        } else {
          check_found(measured.answers, job.batch());
          check_hits(measured.answers, job.batch(), job.search, genome_, source_.threads);
          answers_[job.name] = std::move(measured.answers);
        }
      });
    }
  }

#if HAYSTACK_WITH_CUDA
  void run_resident(const std::string& place, const DeviceIndex& index) {
    run_cases(place, [&](const Case& job) {
      return measure(index, job.batch(), job.search, command_.repeats);
    });
  }

  /// One index at a time is on the device, so that each has its whole memory to size tables from.
  void run_on_gpu(const Row& ceiling) {
    const bool with_rows = runs_on("device") && has(command_.cases, "rows");
    const bool goes_on =
        (runs_on("budget") || runs_on("host")) && std::ranges::any_of(cases_, &Case::everywhere);
    {
      const DeviceIndex index = set_up("(build)", "device", [&] {
        return DeviceIndex::build(
            genome_.reference(source_.threads), {},
            {.max_memory = command_.max_gpu_memory, .tables = runs_on("device")});
      });
      if (with_rows) report_.attempt("rows", [&] { time_rows(index, ceiling); });
      if (runs_on("device")) run_resident("device", index);
      if (goes_on || (runs_on("cpu") && !cases_.empty())) {
        index_ = set_up("(download)", "device", [&] { return index.download(); });
      }
    }
    if (goes_on && runs_on("budget")) report_.attempt("budget", [&] { run_under_budget(); });
    if (goes_on && runs_on("host")) report_.attempt("host", [&] { run_from_host(); });
  }

  void time_rows(const DeviceIndex& index, const Row& ceiling) {
    const double seconds = locate_random_rows(index, genome_, command_.rows, command_.repeats);
    Row row{"rows", "device", seconds, command_.rows, "rows"};
    row.note = format_number(100 * row.rate() / ceiling.rate()) + "% of the ceiling";
    report_.add(row);
  }

  void run_under_budget() {
    run_resident("budget", set_up("(upload)", "budget", [&] {
                   return DeviceIndex(index_.value(), {.max_memory = command_.budget});
                 }));
  }

  void run_from_host() {
    const Resources resources{.backend = Backend::cuda,
                              .threads = source_.threads,
                              .max_gpu_memory = command_.max_gpu_memory};
    const Searcher searcher = prepared("host", resources, detail::unlimited);
    run_cases("host", [&](const Case& job) {
      return measure(searcher, job.batch(), 0, job.search, command_.repeats);
    });
  }
#endif

  void run_on_cpu() {
    const Resources resources{.backend = Backend::cpu, .threads = source_.threads};
    if (!index_) {
      index_ = set_up("(build)", "cpu", [&] {
        return Index::build(genome_.reference(source_.threads), {}, resources);
      });
    }
    const Searcher searcher = prepared("cpu", resources, command_.cpu_prepare);
    run_cases("cpu", [&](const Case& job) {
      return measure(searcher, job.batch(), job.batch().first_checked, job.search,
                     command_.repeats);
    });
  }

  void run_minibwa() {
    if constexpr (with_minibwa) {
      const Minibwa minibwa(command_.minibwa, command_.minibwa_index, source_.threads);
      for (const Case& job : cases_) {
        if (!job.everywhere && job.name != "hits") continue;
        report_.attempt(job.name + " on minibwa", [&] {
          const Batch& batch = job.batch();
          // A pattern that occurs is its own only SMEM.
          const SmemOptions options =
              job.everywhere
                  ? std::get<SmemOptions>(job.search)
                  : SmemOptions{.min_length = batch.queries[0].size(),
                                .max_hits = std::get<LocateOptions>(job.search).max_hits};
          const Measurement measured =
              minibwa.measure(batch, options, answers_.at(job.name), command_.repeats);
          report_.add(row_of(job, "minibwa", batch.first_checked, measured));
        });
      }
    }
  }

  const SearchCommand& command_;
  const Source& source_;
  Report& report_;
  Sequences genome_ = set_up("(load)", "cpu", [&] { return source_.load(); });
  ReadSimulator simulator_;
  std::vector<Case> cases_;
  std::optional<Index> index_;
  std::map<std::string, Answers> answers_;
};

/// From two genomes in host memory to their MEMs there, with the index build.
void time_mems(const SearchCommand& command, unsigned threads, Report& report) {
  const Sequences genome = Sequences::from_file(command.mem_reference, threads);
  const Batch batch{Sequences::from_file(command.mem_query, threads)};
  std::optional<Answers> first;
  for (const std::string place : {"host", "cpu"}) {
    if (!has(command.places, place)) continue;
    const Resources resources{.backend = place == "cpu" ? Backend::cpu : Backend::cuda,
                              .threads = threads};
    Results results;
    const auto compare = [&] {
      const Index index = Index::build(genome.reference(threads), {}, resources);
      results = Searcher(index, resources).mem(batch.queries.view());
    };
    compare();
    const double seconds =
        median_seconds(command.repeats, [&](unsigned) { return seconds_of(compare); });
    report.add({"mem", place, seconds, batch.queries.bases(), "bases", 0,
                std::to_string(results.hits.size()) + " hits; with the index build"});
    Answers answers = keep_from(results, 0, copy_on_host).answers;
    check_hits(answers, batch, MemOptions{}, genome, threads);
    check(!first || answers == *first, "the back ends differ");
    first = std::move(answers);
  }
}

}  // namespace

void run(const SearchCommand& command, const Source& source, Report& report) {
  const auto needs_index = [](const std::string& name) {
    return name != "ceiling" && name != "mem";
  };
  Row ceiling;
  if constexpr (with_cuda) {
    if (has(command.places, "device") &&
        (has(command.cases, "ceiling") || has(command.cases, "rows"))) {
      report.attempt("ceiling", [&] { report.add(ceiling = time_random_reads(command.repeats)); });
    }
  }
  if (std::ranges::any_of(command.cases, needs_index)) {
    report.attempt("search", [&] { SearchRun(command, source, report).run(ceiling); });
  }
  if (has(command.cases, "mem") && !command.mem_reference.empty()) {
    report.attempt("mem", [&] { time_mems(command, source.threads, report); });
  }
}

}  // namespace haystack::bench
