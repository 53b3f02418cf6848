#include "cli/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "support/harness.hpp"

namespace test {
namespace {

constexpr std::string_view preamble = R"(set -e -o pipefail
unset "${!SLURM_@}" "${!OMPI_COMM_@}" "${!PMI_@}" OMP_NUM_THREADS
cd "$1"
PATH=$2:$PATH
)";

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? R"('\'')" : std::string{character};
  return word + "'";
}

}  // namespace

Outcome Shell::run(const std::string& script) const {
  const Scratch streams;
  const fs::path out = streams.folder() / "out", err = streams.folder() / "err";
  const std::string command = std::string(on_cuda() ? "" : "CUDA_VISIBLE_DEVICES= ") +
                              "timeout 120 bash -c " + shell_word(std::string(preamble) + script) +
                              " bash " + shell_word(folder().native()) + " " +
                              shell_word((build_folder() / "bin").native()) + " </dev/null >" +
                              shell_word(out.native()) + " 2>" + shell_word(err.native());
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(out), contents_of(err)};
}

std::string Shell::output(const std::string& script) const {
  const Outcome outcome = run(script);
  REQUIRE_MESSAGE(outcome.status == 0, script, "\n", outcome.err);
  return outcome.out;
}

void Shell::check_fails(const std::string& script, const std::string& cause) const {
  const std::ptrdiff_t files = file_count();
  const Outcome outcome = run(script);
  INFO(script, "\n", outcome.err, "expected: ", cause);
  CHECK((outcome.status == 1 || outcome.status == 2));
  CHECK(outcome.err.starts_with("haystack: "));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(contains(outcome.err, cause));
  CHECK(file_count() == files);
}

void Shell::index(std::string_view fasta, const std::string& options) const {
  write("ref.fa", fasta);
  output("haystack index ref.fa -o ref.hay --backend cpu " + options);
}

Workload::Workload(std::size_t bases, std::size_t read_count) {
  Random random(1);
  genome = random.genome(bases);
  std::ostringstream reference, fasta, fastq;
  for (std::size_t i = 0; i < genome.size(); ++i) {
    reference << ">s" << i << '\n' << genome[i] << '\n';
  }
  for (std::size_t i = 0; i < read_count; ++i) {
    std::string read = random.query(genome, 100);
    // A long run of N that matches anything would take most of the time.
    while (contains(read, "NNNNNN")) read = random.query(genome, 100);
    reads.push_back(read);
    fasta << ">r" << i << '\n' << read << '\n';
    fastq << "@r" << i << '\n' << read << "\n+\n" << random.text(read.size(), "@+I#") << '\n';
  }
  index(reference.str());
  write("reads.fa", fasta.str());
  write("reads.fq", fastq.str());
  write("reads.fq.gz", gzipped(fastq.str()));
}

}  // namespace test
