// Files as people save them, and as they get damaged.
#include "cli/shell.hpp"

namespace test {
namespace {

TEST_CASE_FIXTURE(Shell, "a reference gives the same index however it was saved") {
  index(">a\nGATTACANN\n>b\nCCGT\n");
  for (const std::string form : {
           R"(printf '>a first\ngauuacaxN\n>b\tsecond\nccgu')",
           R"(printf '\xEF\xBB\xBF>a\r\nGATT\r\nACANN\r\n>b\r\nCCGT\r\n')",
           R"(printf '\n\n> a\n\nGAT TAC\tANN \n\n>\tb\nC\nC\nG\nT\n\n')",
           R"(printf '@a\nGATTA\nCANN\n+a\n@III\n+IIII\n@b\nCCGT\n+\n>III\n')",
           "gzip <ref.fa",
           "(head -n 2 ref.fa | gzip; tail -n 2 ref.fa | gzip)",
       }) {
    output(form + " >saved.txt; haystack index saved.txt -o again.hay; cmp ref.hay again.hay");
    output(form + " | haystack index - -o - | cmp ref.hay");
  }
  output("haystack index <(head -n 2 ref.fa) <(tail -n 2 ref.fa) -o - | cmp ref.hay");
}

TEST_CASE_FIXTURE(Shell, "queries may be one a line, share a name, or be none") {
  index(">s\nGATTACA\n");
  CHECK(output(R"(printf '\xEF\xBB\xBFgauu\r\n\r\n AC A\r\nCC' | haystack count ref.hay -)") ==
        "gauu\t1\nACA\t1\nCC\t0\n");
  CHECK(output(R"(printf '>q\nA\n>q\nC\n' | gzip | haystack count ref.hay -)") == "q\t5\nq\t2\n");
  CHECK(output(": >none; haystack smem ref.hay none /dev/null - -o out; cat out").empty());
}

TEST_CASE_FIXTURE(Shell, "a fault in the input is named, and leaves no output") {
  index(">s\nGATTACA\n");
  const auto check_refused = [&](const std::string& bytes, const std::string& cause) {
    write("bad", bytes);
    check_fails("haystack index bad -o out", "bad, line " + cause);
    check_fails("haystack smem ref.hay bad -o out", "bad, line " + cause);
  };
  check_refused(">a\nAC-GT\n", "2: '-' is not a base");
  check_refused(">a\n\n1 acgt\n", "3: '1' is not a base");
  check_refused(">\nACGT\n", "1: the header has an empty name");
  check_refused("@a\nACGT\n+\nIII\n", "4: the FASTQ record has 4 bases but 3 qualities");
  check_refused("@a\nACGT\n", "2: the FASTQ record is cut short");
  const std::string packed = gzipped(">a\nACGT\n");
  check_refused(packed.substr(0, packed.size() - 8), "3: the gzip stream is truncated");

  write("bad", ">c one\nA\n>c two\nC\n");
  check_fails("haystack index bad -o out",
              "bad, line 3: duplicate name 'c', first used at bad, line 1");
  check_fails("echo ACGT | haystack index - -o out", "standard input, line 1: text before");
  check_fails("echo '>a' | haystack index - -o out", "no bases");
}

TEST_CASE_FIXTURE(Workload, "a fault after many results leaves the old output") {
  write("out", "old");
  check_fails(
      "(for i in {1..20}; do cat reads.fq; done; echo @cut) |"
      "  haystack smem ref.hay - -q -o out -t 4 --max-memory 4M",
      "line 24001: the FASTQ record is cut short");
  CHECK(contents_of(folder() / "out") == "old");
}

TEST_CASE_FIXTURE(Workload, "an index that is cut short, changed or newer is told apart") {
  const std::string whole = contents_of(folder() / "ref.hay");
  const auto changed = [&](std::size_t at, int mask) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ mask);
    write("bad", bytes);
  };
  output("haystack verify ref.hay; cat ref.hay | haystack verify -");
  write("bad", whole.substr(0, whole.size() - 1));
  check_fails("haystack count bad -p A", "bad is cut short");
  check_fails("haystack count bad -p A --no-checksum", "bad is cut short");
  check_fails("cat bad | haystack count - -p A", "standard input is cut short");
  changed(8, 3);
  check_fails("haystack info bad", "bad is from a newer version");
  changed(whole.size() / 5, 1);
  check_fails("haystack extract bad s0", "bad is damaged");
  CHECK(output("haystack info bad --no-checksum") == output("haystack info ref.hay"));
  check_fails("haystack verify bad --no-checksum -q", "the index is damaged");
}

}  // namespace
}  // namespace test
