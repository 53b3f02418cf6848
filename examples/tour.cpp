// The host API, call by call, as docs/api.md quotes it. Usage: tour READS
#undef NDEBUG
#include <cassert>
#include <haystack/haystack.hpp>
#include <iostream>

namespace {

using namespace haystack;

Index build_and_reopen() {
  Reference reference;
  reference.add("chr1", "ACGTACGTACGATTACANNNN");
  reference.add("chr2", "CCTGTAATCGG");
  const Index built = Index::build(std::move(reference), {.sa_rate = 8}, {.threads = 2});
  built.save("tour.hay");

  Index index = Index::open("tour.hay");
  assert(index.find_sequence("chr2") == 1U);
  assert(index.extract(0, 10, 17) == "GATTACA");
  return index;
}

void single_queries(const Index& index) {
  assert(index.count("GATTACA") == 2);
  const std::vector<Hit> hits = index.locate("GATTACA");
  assert(hits[0].sequence == 0 && hits[0].start == 10 && hits[0].strand == Strand::forward);
  assert(hits[1].sequence == 1 && hits[1].start == 2 && hits[1].strand == Strand::reverse);
}

void inexact_queries(const Index& index) {
  assert(index.count("GATCACA", {.mismatches = 1}) == 2);
  assert(index.count("GAYTRCA", {.rule = MatchRule::degenerate()}) == 2);
  const MatchRule bisulfite = MatchRule::exact().with('T', "CT");
  assert(index.count("GATTATA", {.rule = bisulfite}) == 2);
}

void batches(const Index& index) {
  const Searcher searcher(index, {.backend = Backend::automatic});
  const Queries reads{"GATTACAGG", "TTTTTTTT"};
  const Results seeds = searcher.smem(reads, {.min_length = 5, .max_hits = 20});
  for (std::uint64_t read = 0; read < reads.size(); ++read) {
    for (const Match& seed : seeds.matches_of(read)) {
      for (const Hit& hit : seeds.hits_of(seed)) {
        std::cout << read << ' ' << seed.start << ' ' << seed.end << ' ' << hit.start << '\n';
      }
    }
  }
  assert(seeds.matches_of(0)[0] == (Match{.start = 0, .end = 9, .count = 1}));
  assert(seeds.matches_of(1).empty());
}

void files_and_pages(const Index& index, const char* path) {
  const Searcher searcher(index, {.max_memory = 1 << 30});
  std::uint64_t hits = 0;
  QueryReader reader(path);
  for (Queries batch = reader.read(); batch.size() != 0; batch = reader.read()) {
    searcher.mem(batch, {.min_length = 5}, [&](const Page& page) { hits += page.hits.size(); });
  }
  assert(hits == searcher.mem(QueryReader(path).read(), {.min_length = 5}).hits.size());
  assert(hits > 0);
}

void cursors(const Index& index) {
  const IndexView view = index.view();
  Cursor cursor = view.extend_right(view.cursor(), symbol::T);  // T
  cursor = view.extend_right(cursor, symbol::T);                // TT
  cursor = view.extend_left(cursor, symbol::A);                 // ATT
  assert(cursor.count() == 2);
  const Cursor gatt = view.extend_left(cursor).by_base[symbol::G - symbol::A];
  assert(gatt.count() == 2 && view.locate(gatt, 0).sequence != view.locate(gatt, 1).sequence);
}

void stages() {
  assert(suffix_array("GATTACA") == (std::vector<std::uint64_t>{6, 4, 1, 5, 0, 3, 2}));
  assert(bwt("GATTACA") == "ACTGA$TA");
}

bool refuses_gaps(const Index& index) {
  try {
    std::cout << index.count("AC-GT") << '\n';
  } catch (const InputError& error) {
    std::cout << error.what() << '\n';
    return true;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: tour READS\n";
    return 2;
  }
  std::cout << "haystack " << version() << '\n';
  const Index index = build_and_reopen();
  single_queries(index);
  inexact_queries(index);
  batches(index);
  files_and_pages(index, argv[1]);
  cursors(index);
  stages();
  return refuses_gaps(index) ? 0 : 1;
}
