// The subcommands `count`, `locate`, `smem` and `mem`. With more than one thread, five stages run
// at once, each on a later part of the input than the next: read, parse, search, format, write.
#include <algorithm>
#include <atomic>
#include <haystack/haystack.hpp>
#include <utility>
#include <variant>

#include "api/access.hpp"
#include "cli/job.hpp"
#include "cli/query_feed.hpp"
#include "cli/result_writer.hpp"
#include "cli/worker.hpp"
#include "io/characters.hpp"
#include "parallel/host.hpp"
#include "parallel/threads.hpp"
#include "search/request.hpp"

namespace haystack::cli {
namespace {

using Options = std::variant<CountOptions, LocateOptions, SmemOptions, MemOptions>;

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;
/// A batch is several chunks for each card, so that copies overlap kernels.
constexpr std::uint64_t chunk_symbols = 16 * mebibyte, batch_bytes_per_device = 96 * mebibyte;
constexpr std::uint64_t batch_bytes_per_thread = 2 * mebibyte,
                        block_bytes_per_thread = 2 * mebibyte;

Options options_of(const Arguments& given) {
  if (given.command == Command::smem) {
    return SmemOptions{given.rule, given.min_length, given.min_occurrences, given.max_hits};
  }
  if (given.command == Command::mem)
    return MemOptions{given.rule, given.min_length, given.max_hits};
  if (given.max_hits == 0) return CountOptions{given.rule, given.mismatches};
  return LocateOptions{given.rule, given.mismatches, given.max_hits};
}

bool holds_ambiguity(std::string_view letters, unsigned threads) {
  std::atomic<bool> found = false;
  detail::parallel_for(detail::divide_up(letters.size(), mebibyte), threads, [&](std::uint64_t i) {
    const std::string_view part = letters.substr(i * mebibyte, mebibyte);
    if (!detail::holds_only<'a', 'c', 'g', 't', 'u'>(part)) found = true;
  });
  return found;
}

class Search {
 public:
  explicit Search(Job& job)
      : job_(job),
        options_(options_of(job.arguments)),
        team_(std::clamp(job.threads() / 2, 1U, 16U)),
        budget_(detail::host_budget(job.resources().max_memory)),
        // The stages hold about ten buffers, and the searcher leaves a sixth of the budget.
        max_buffer_(std::max(budget_, mebibyte) / 64),
        block_bytes_(std::min(max_buffer_, team_ * block_bytes_per_thread)),
        watch_ambiguity_(job.arguments.rule == MatchRule::exact() && !job.reporter.quiet()),
        feed_(job.arguments.queries, job.arguments.shard),
        index_(job.open_index()),
        searcher_(
            detail::Access::searcher(index_, job.resources(), {.chunk_symbols = chunk_symbols})),
        results_(job, index_, team_, block_bytes_),
        worker_(job.threads() > 1) {}

  void run() {
    const Clock::time_point start = Clock::now();
    feed_.run({job_.threads() > 1,
               {.threads = team_, .max_memory = budget_, .block_bytes = block_bytes_},
               [this] { return batch_bytes(); },
               [this](const SharedBatch& batch) { take(batch); }});
    worker_.wait();
    results_.finish();
    report_times(seconds_since(start) - prepare_seconds_);
  }

 private:
  std::uint64_t batch_bytes() const {
    const std::uint64_t devices = std::max<std::size_t>(job_.resources().devices.size(), 1);
    return std::min(max_buffer_, searcher_.backend() == Backend::cuda
                                     ? devices * batch_bytes_per_device
                                     : job_.threads() * batch_bytes_per_thread);
  }

  void take(const SharedBatch& batch) {
    const detail::Records& queries = batch->records;
    const std::string_view letters(queries.letters.data(), queries.letter_starts[queries.size()]);
    if (queries_ == 0) prepare(letters.size(), batch->fraction);
    queries_ += queries.size();
    symbols_ += letters.size();
    worker_.submit([this, batch, letters, done = queries_] {
      note_ambiguity(letters);
      search(batch);
      const auto percent = static_cast<int>(100 * batch->fraction);
      job_.reporter.status("searched " + std::to_string(done) + " queries" +
                           (percent == 0 ? "" : ": " + std::to_string(percent) + "%"));
    });
  }

  /// The first batch tells how much work the whole input holds, whatever its format.
  void prepare(std::uint64_t symbols, double fraction) {
    const Timer timer(prepare_seconds_);
    job_.note_missing_gpu();
    const std::uint64_t effort =
        std::visit([](const auto& options) { return detail::Request(options).effort(); }, options_);
    const double work = static_cast<double>(symbols * effort) / (fraction == 0 ? 1 : fraction);
    searcher_.prepare(static_cast<std::uint64_t>(std::min(work, 0x1p62)));
  }

  void note_ambiguity(std::string_view letters) {
    if (!watch_ambiguity_ || !holds_ambiguity(letters, team_)) return;
    job_.reporter.note(
        "some queries hold N or other ambiguity codes, which match nothing; "
        "--match degenerate or --match iupac lets them match");
    watch_ambiguity_ = false;
  }

  void search(const SharedBatch& batch) {
    const Timer timer(search_seconds_);
    const QueryView queries = batch->records.view();
    const auto pass_on = [&](auto&& results) {
      const Timer waiting(waiting_seconds_);
      results_.add(batch, std::forward<decltype(results)>(results));
    };
    if (const auto* count = std::get_if<CountOptions>(&options_)) {
      pass_on(searcher_.count(queries, *count));
    } else if (const auto* locate = std::get_if<LocateOptions>(&options_)) {
      searcher_.locate(queries, *locate, pass_on);
    } else if (const auto* smem = std::get_if<SmemOptions>(&options_)) {
      searcher_.smem(queries, *smem, pass_on);
    } else {
      searcher_.mem(queries, std::get<MemOptions>(options_), pass_on);
    }
  }

  void report_times(double seconds) const {
    Reporter& reporter = job_.reporter;
    reporter.time("read", feed_.read_seconds);
    reporter.time("parse", feed_.parse_seconds);
    reporter.time("search", search_seconds_ - waiting_seconds_,
                  searcher_.backend() == Backend::cuda ? "on cuda" : "on cpu");
    reporter.time("format", results_.format_seconds);
    reporter.time("write", results_.write_seconds);
    const auto rate = static_cast<std::uint64_t>(static_cast<double>(queries_) / seconds);
    reporter.time("after start-up", seconds,
                  std::to_string(queries_) + " queries, " + std::to_string(symbols_) + " bases, " +
                      std::to_string(rate) + " queries/s");
  }

  Job& job_;
  Options options_;
  unsigned team_;  ///< The threads of each stage beside the search, which are mostly idle.
  std::uint64_t budget_, max_buffer_, block_bytes_;
  bool watch_ambiguity_;
  std::uint64_t queries_ = 0, symbols_ = 0;
  double prepare_seconds_ = 0, search_seconds_ = 0, waiting_seconds_ = 0;

  QueryFeed feed_;
  Index index_;
  Searcher searcher_;
  ResultWriter results_;
  Worker worker_;
};

}  // namespace

void run_search(Job& job) { Search(job).run(); }

}  // namespace haystack::cli
