// gpu_mapper's twin, which writes the same PAF. Usage: cpu_mapper REFERENCE READS
#include "map_file.hpp"

int main(int argc, char** argv) try {
  using namespace haystack;
  if (argc != 3) throw std::runtime_error("usage: cpu_mapper REFERENCE READS");
  const Resources cpu{.backend = Backend::cpu};
  const Index index = Index::build(Reference::from_file(argv[1]), {}, cpu);
  const Searcher searcher(index, cpu);
  mapper::map_file(index, argv[2], [&](QueryView reads) {
    const Results seeds = searcher.smem(reads);
    const mapper::SeededBatch batch{static_cast<const char*>(reads.symbols),
                                    reads.offsets,
                                    seeds.match_offsets.data(),
                                    seeds.matches.data(),
                                    seeds.hit_offsets.data(),
                                    seeds.hits.data()};
    const IndexView view = index.view();
    std::vector<mapper::Placement> places(reads.size);
    for (std::uint64_t i = 0; i < reads.size; ++i) places[i] = mapper::place(view, batch, i);
    return places;
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
