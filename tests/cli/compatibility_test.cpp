// The indexes in tests/data were written in format version 1. Every build must answer from them, so
// they are never made again.
#include "cli/shell.hpp"

namespace test {
namespace {

struct WithData : Shell {
  WithData() { fs::copy(build_folder() / "tests/data", folder()); }
};

TEST_CASE_FIXTURE(WithData, "version-1 indexes give the known answers") {
  CHECK(output("haystack locate v1-tiny.hay -p GATTACA") ==
        "first\t0\t7\tGATTACA\t0\t+\nlast\t17\t24\tGATTACA\t0\t-\n");
  CHECK(output("haystack locate v1-tiny-forward.hay -p GATTACA") == "first\t0\t7\tGATTACA\t0\t+\n");
  CHECK(output("haystack extract v1-tiny.hay codes") == ">codes\nACGTNRYSWKMBDHV\n");
  CHECK(output("haystack locate v1-genome.hay -p GATTACAGATTACA") ==
        "chrB\t6986\t7000\tGATTACAGATTACA\t0\t+\n");
}

TEST_CASE_FIXTURE(WithData, "version-1 indexes answer as new ones do") {
  for (const auto& [old, source] : std::initializer_list<std::pair<std::string, std::string>>{
           {"v1-tiny.hay", "tiny.fa"},
           {"v1-tiny-forward.hay", "tiny.fa --forward-only --sa-rate 3"},
           {"v1-genome.hay", "genome.fa"}}) {
    INFO(old);
    output("haystack verify " + old + "; haystack index -o new.hay " + source);
    for (const std::string search : every_search) {
      const std::string command = "haystack " + search + " - reads.fq <";
      CHECK(output(command + old) == output(command + "new.hay"));
    }
    // Other bytes need a new format version.
    if (output("haystack info new.hay").starts_with("format_version\t1\n")) {
      output("cmp new.hay " + old);
    }
  }
}

}  // namespace
}  // namespace test
