// What the searches print.
#include "cli/shell.hpp"
#include "support/oracle.hpp"

namespace test {
namespace {

TEST_CASE_FIXTURE(Shell, "each output has its columns") {
  index(">r0\nACGTACGTAC\n>r1\nACGTACT\n", "--forward-only");
  write("q.fa", ">q one\nACGTACGTAC\n>none\n");
  CHECK(output("haystack count ref.hay -p acg q.fa -p '' -p TACT") ==
        "acg\t3\nq\t1\nnone\t0\n\t0\nTACT\t1\n");
  CHECK(output("haystack locate ref.hay -k 1 -p GTACT") ==
        "r0\t2\t7\tGTACT\t1\t+\nr1\t2\t7\tGTACT\t0\t+\n");
  CHECK(output("haystack smem ref.hay q.fa -l 2") == "q\t0\t10\t1\tr0:+:0\n");
  CHECK(output("haystack smem ref.hay q.fa -l 2 --min-occ 3 --max-hits 0") ==
        "q\t0\t6\t3\nq\t4\t10\t3\n");
  CHECK(output("haystack mem ref.hay q.fa -l 2") ==
        "q\t0\t2\t2\tr0:+:8\tr1:+:4\n"
        "q\t0\t6\t2\tr0:+:4\tr1:+:0\n"
        "q\t0\t10\t1\tr0:+:0\n"
        "q\t4\t10\t2\tr0:+:0\tr1:+:0\n"
        "q\t8\t10\t2\tr0:+:0\tr1:+:0\n");
}

TEST_CASE_FIXTURE(Shell, "a hit on the reverse strand has forward coordinates") {
  index(">s\nGATTACAGGGGG\n");
  CHECK(output("haystack locate ref.hay -p TGTAATC") == "s\t0\t7\tTGTAATC\t0\t-\n");
  CHECK(output("haystack smem ref.hay -p NCTGTAANN -l 5 --format paf") ==
        "NCTGTAANN\t9\t1\t7\t-\ts\t12\t2\t8\t6\t6\t255\n");
}

TEST_CASE_FIXTURE(Shell, "no match crosses a join, and no sequence is lost") {
  index(">a\nGATTACA\n>b\nCCGG\n", "--forward-only");
  CHECK(output("haystack smem ref.hay -p GATTACACC -l 3") == "GATTACACC\t0\t7\t1\ta:+:0\n");
  index(">a\nACCT\n>b\nNNNN\n>c\nGGCA\n");
  CHECK(output("haystack locate ref.hay -p GGCA") == "c\t0\t4\tGGCA\t0\t+\n");
  CHECK(contains(output("haystack info ref.hay"), "sequence\tb\t4\n"));
  index(">a\n>b\nAACG\n>c\n");
  CHECK(output("haystack locate ref.hay -p AACG") == "b\t0\t4\tAACG\t0\t+\n");
  CHECK(output("haystack info ref.hay")
            .ends_with("sequence\ta\t0\nsequence\tb\t4\nsequence\tc\t0\n"));
}

TEST_CASE_FIXTURE(Shell, "N is kept, and matches only under the rule that says so") {
  index(">n\n" + std::string(1000, 'N'));
  CHECK(output("haystack count ref.hay -p ACG") == "ACG\t0\n");
  CHECK(output("haystack extract ref.hay n | tr -d '\\n'") == ">n" + std::string(1000, 'N'));
  index(">s\nAAAAANAAAA\n", "--forward-only");
  CHECK(output("for rule in exact degenerate iupac; do"
               "  haystack count ref.hay -p AAAAAA --match $rule; done") ==
        "AAAAAA\t0\nAAAAAA\t0\nAAAAAA\t5\n");
  index(">s\nANG\n", "--forward-only");
  CHECK(output("haystack count ref.hay -p ACG --match iupac") == "ACG\t1\n");
  index(">s\n" + Random(1).text(500) + "R" + Random(2).text(500));
  CHECK(output("haystack locate ref.hay -p NNNNNNNNNNNN --match degenerate | sort -u | wc -l") ==
        std::to_string(2 * 2 * (500 - 11)) + "\n");
}

TEST_CASE_FIXTURE(Shell, "U is read as T") {
  index(">s\nUUGAUU\n");
  CHECK(output("haystack locate ref.hay -p TTGATT") == "s\t0\t6\tTTGATT\t0\t+\n");
}

TEST_CASE_FIXTURE(Shell, "the first and last bases are found at every sampling rate") {
  for (const std::string rate : {"1", "2", "3", "16", "65536"}) {
    index(">a\nCAAAAC\n>b\nG\n", "--sa-rate " + rate);
    CHECK(output("haystack locate ref.hay -p C") ==
          "a\t0\t1\tC\t0\t+\na\t5\t6\tC\t0\t+\nb\t0\t1\tC\t0\t-\n");
  }
}

TEST_CASE_FIXTURE(Shell, "--max-hits keeps the full count, or says what it cut") {
  index(">s\n" + std::string(50, 'A'));
  CHECK(output("haystack smem ref.hay -p AAAA -l 4 | awk '{ print $4, NF - 4 }'") == "47 20\n");
  CHECK(output("haystack smem ref.hay -p AAAA -l 4 --max-hits all | wc -w") == "51\n");
  CHECK(output("haystack locate ref.hay -p AAAA --max-hits 0") == "AAAA\t47\n");
  const Outcome cut = run("haystack locate ref.hay -p C -p AAAA --max-hits 2 | wc -l");
  CHECK(cut.out == "2\n");
  CHECK(contains(cut.err, "cut the hits of 1 match; the first, in query 'AAAA', has 47"));
}

TEST_CASE_FIXTURE(Shell, "ambiguity under the exact rule is noted once") {
  index(">s\nGATTACA\n");
  const std::string count = "haystack count ref.hay --backend cpu ";
  CHECK(output("yes GATNACA | head -n 20000 >q || true;" + count +
               "q q --max-memory 8M 2>&1 >/dev/null | grep -c -e '--match degenerate'") == "1\n");
  for (const std::string rest : {"-p gauuaca", "q --match iupac", "q --quiet"}) {
    CHECK(output(count + rest + " 2>&1 >/dev/null").empty());
  }
}

TEST_CASE_FIXTURE(Shell, "names are printed byte for byte") {
  index(">chr:1-2|\xC3\xA9%s\\n\nGATTACA\n");
  write("q", ">$(x)\"%n\nTTAC\n");
  CHECK(output("haystack locate ref.hay q") == "chr:1-2|\xC3\xA9%s\\n\t2\t6\t$(x)\"%n\t0\t+\n");
}

TEST_CASE("the lines are the oracle's answers") {
  const Workload work(5'000);
  const Strings& reads = work.reads;
  const oracle::Genome truth(work.genome, false);
  const oracle::Rule rule("degenerate");
  std::ostringstream bed, smems;
  for (std::size_t i = 0; i < reads.size(); ++i) {
    for (const oracle::Hit& hit : truth.locate(reads[i], rule, 1).hits) {
      bed << 's' << hit.sequence << '\t' << hit.start << '\t' << hit.start + reads[i].size()
          << "\tr" << i << '\t' << hit.mismatches << '\t' << hit.strand << '\n';
    }
    for (const oracle::Interval& smem : truth.smem(reads[i], rule, 19, 1)) {
      smems << 'r' << i << '\t' << smem.start << '\t' << smem.end << '\t' << smem.count;
      for (const oracle::Hit& hit : smem.hits) {
        smems << "\ts" << hit.sequence << ':' << hit.strand << ':' << hit.start;
      }
      smems << '\n';
    }
  }
  const std::string rest = " ref.hay reads.fq --match degenerate --max-hits all -t 5";
  CHECK((work.output("haystack locate -k 1" + rest) == bed.str()));
  CHECK((work.output("haystack smem" + rest) == smems.str()));
}

TEST_CASE("threads, budgets, sampling rates and forms of input change no byte") {
  const Workload work(50'000, 2'000);
  work.output(
      "haystack index ref.fa -o again.hay -t 5 --max-memory 64M; cmp ref.hay again.hay;"
      "haystack index ref.fa -o dense.hay --sa-rate 1");
  for (const std::string search : every_search) {
    INFO(search);
    const std::string expected = work.output("haystack " + search + " ref.hay reads.fa -t 1");
    REQUIRE(expected.size() > 10'000);
    for (const std::string rest :
         {"ref.hay reads.fq -t 7 -o out; cat out", "ref.hay reads.fq.gz -t 4 --max-memory 4M",
          "dense.hay - --no-checksum < <(cat reads.fq)"}) {
      CHECK_MESSAGE((work.output("haystack " + search + " " + rest) == expected), rest);
    }
  }
}

TEST_CASE_FIXTURE(Shell, "a line stays whole when its hits span pages and threads") {
  constexpr int length = 300'000;
  index(">s\n" + std::string(length, 'A'));
  std::string line = "AAA\t0\t3\t" + std::to_string(length - 2);
  for (int start = 0; start < length - 2; ++start) line += "\ts:+:" + std::to_string(start);
  CHECK((output("haystack smem ref.hay -p AAA -p AAA -l 3 --max-hits all -t 6 --max-memory 4M") ==
         line + "\n" + line + "\n"));
}

}  // namespace
}  // namespace test
