// Options, messages, and the subcommands that do not search.
#include <haystack/system.hpp>

#include "cli/shell.hpp"

namespace test {
namespace {

TEST_CASE_FIXTURE(Shell, "help and the version go to standard output") {
  CHECK(output("haystack --version") == "haystack " + std::string(haystack::version()) + "\n");
  const std::string help = output("haystack --help");
  for (const std::string name :
       {"index", "count", "locate", "smem", "mem", "extract", "info", "verify"}) {
    CHECK(contains(help, "\n  " + name + " "));
    CHECK(contains(output("haystack " + name + " --help"), "haystack " + name + " [OPTIONS]"));
  }
}

TEST_CASE_FIXTURE(Shell, "a wrong command line is refused with its cause") {
  index(">s\nGATTACA\n");
  for (const auto& [words, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "no subcommand"},
           {"idnex ref.fa", "idnex' is no subcommand"},
           {"align", "align"},
           {"index ref.fa", "--output is required"},
           {"index ref.fa -o ''", "name is empty"},
           {"index ref.fa -o ./ref.fa", "would replace the input 'ref.fa'"},
           {"index ref.fa -o no/out", "no/out: No such file"},
           {"index ref.fa -o out --sa-rate 0", "--sa-rate: '0'"},
           {"index - - -o out", "only once"},
           {"count ref.hay", "no queries"},
           {"count ref.hay absent -o out", "absent: No such file"},
           {"count ref.hay $'two\\nlines'", "two\\x0alines"},
           {"count ref.hay . -o out", "Is a directory"},
           {"count ref.fa -p A -o out", "ref.fa is not a haystack index"},
           {"count ref.hay ref.hay", "a haystack index, not sequences"},
           {"count ref.hay -p AC-GT", "in 'AC-GT', '-' is not a base"},
           {"count ref.hay -p A -k 5", "the limit of 4"},
           {"count ref.hay -p A -k -1", "'-1'"},
           {"count ref.hay -p A -t 0", "--threads: '0'"},
           {"count ref.hay -p A -t 4097", "the limit of 4096"},
           {"count ref.hay -p A --match fuzzy", "fuzzy"},
           {"count ref.hay -p A --backend gpu", "auto, cuda, cpu"},
           {"count ref.hay -p A --backend cpu --devices 0", "--devices"},
           {"count ref.hay -p A --devices 0,", "--devices: ''"},
           {"count ref.hay -p A --max-memory 12Q", "'12Q' is not a size"},
           {"count ref.hay -p A --max-memory -1G", "'-1G' is not a size"},
           {"count ref.hay -p A --shard 2/2", "I from 0 to N-1"},
           {"count ref.hay -p A -q -v", "not both"},
           {"smem ref.hay -p A -k 1", "-k"},
           {"smem ref.hay -p A -l 0", "--min-length: '0'"},
           {"smem ref.hay -p A --max-hits 18446744073709551616", "--max-hits"},
           {"mem ref.hay -p A --format paf --max-hits 0", "--max-hits must be at least 1"},
       }) {
    check_fails("haystack " + words, cause);
  }
}

TEST_CASE_FIXTURE(Shell, "extract takes regions as samtools does") {
  const std::string letters = Random(1).text(1200, "ACGTNRY");
  index(">s\n" + letters + "\n>empty\n>s:1-2\ngauc\n");
  CHECK(output("haystack extract ref.hay s:1-61 s:1,199 s:1200- empty s:1-2 s:1-2:2-3") ==
        ">s:1-61\n" + letters.substr(0, 60) + "\n" + letters[60] + "\n>s:1,199\n" +
            letters.substr(1198) + "\n>s:1200-\n" + letters.back() +
            "\n>empty\n>s:1-2\nGATC\n>s:1-2:2-3\nAT\n");
  const Outcome cut = run("haystack extract ref.hay s:1200-1300");
  CHECK(cut.out == ">s:1200-1300\n" + letters.substr(1199) + "\n");
  CHECK(contains(cut.err, "is cut at the end of its sequence"));
  check_fails("haystack extract ref.hay s t -o out", "no sequence named 't'");
  check_fails("haystack extract ref.hay s:1201", "starts past the end");
  for (const std::string range : {"0-5", "6-5", "a-b", ""}) {
    check_fails("haystack extract ref.hay s:" + range, "is not NAME:FROM-TO");
  }
}

TEST_CASE_FIXTURE(Shell, "info describes an index, or the build") {
  index(">a\nGATTACA\n>b\nCC\n", "--forward-only --sa-rate 3");
  CHECK(output("haystack info ref.hay")
            .starts_with("format_version\t1\nstrands\tforward\nsa_rate\t3\nsequences\t2\n"
                         "bases\t9\nfile_bytes\t" +
                         std::to_string(fs::file_size(folder() / "ref.hay")) + "\n"));
  CHECK(output("haystack info | cut -f 1 | xargs") ==
        "version format_version backends threads memory_bytes no_device\n");
}

TEST_CASE_FIXTURE(Shell, "without a GPU, auto says so once and cuda fails with a hint") {
  index(">s\nGATTACA\n");
  const std::string problem = output("haystack info | grep no_device | cut -f 2");
  CHECK(contains(problem, "; "));
  for (const std::string words : {"index ref.fa -o out", "count ref.hay -p A -o out"}) {
    check_fails("haystack " + words + " --backend cuda", problem);
    check_fails("haystack " + words + " --devices 0", problem);
    CHECK(output("haystack " + words + " 2>&1; rm out") == "haystack: using the CPU: " + problem);
    CHECK(output("haystack " + words + " --quiet 2>&1; rm out").empty());
  }
}

TEST_CASE_FIXTURE(Workload, "--verbose names the stages") {
  const std::string build = output("haystack index ref.fa -o ref.hay -v 2>&1");
  for (const std::string stage : {"read reference", "write index", "total"}) {
    CHECK(contains(build, "haystack: " + stage + " "));
  }
  const std::string search = output("haystack smem ref.hay reads.fq -o out -v 2>&1");
  for (const std::string part : {"open index", "parse", "on cpu", "format", " 300 queries, "}) {
    CHECK(contains(search, part));
  }
}

TEST_CASE_FIXTURE(Shell, "progress shows on a terminal only, and is erased") {
  index(">s\nGATTACA\n");
  // More than a pipe holds, so that the command has started before the pause does.
  const std::string slow =
      "(yes ACGT | head -n 100000; sleep 0.6) | haystack count ref.hay - -o out --backend cpu";
  const std::string shown = output("script -qec '" + slow + "' /dev/null");
  CHECK(contains(shown, "\rhaystack: "));
  CHECK(shown.ends_with("\r\x1b[K"));
  CHECK(output("sh -c '" + slow + "' 2>&1").empty());
}

}  // namespace
}  // namespace test
