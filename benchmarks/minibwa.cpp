#include <bwt.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "peers.hpp"

namespace haystack::bench {
namespace {

// minibwa's own mapper uses these.
constexpr std::uint64_t batch_reads = 50;
constexpr int cached_kmer_length = 10;

bool same_interval(const mb_sai_t& theirs, const Match& ours) {
  return theirs.info == (ours.start << 32 | ours.end);
}

}  // namespace

struct Minibwa::State {
  std::unique_ptr<mb_bwt_t, decltype(&mb_bwt_destroy)> bwt;
  decltype(&mb_bwt_smem_batch) smem_batch;
  decltype(&mb_bwt_sa_batch) sa_batch;
  unsigned threads;
};

Minibwa::Minibwa(const std::string& library, const std::string& index_prefix, unsigned threads) {
  const SharedLibrary code(library);
  const std::string path = index_prefix + ".mbw";
  mb_bwt_t* bwt = code.find<decltype(mb_bwt_load)>("mb_bwt_load")(path.c_str());
  check(bwt != nullptr, "minibwa cannot load " + path);
  state_ =
      std::make_shared<State>(State{{bwt, code.find<decltype(mb_bwt_destroy)>("mb_bwt_destroy")},
                                    code.find<decltype(mb_bwt_smem_batch)>("mb_bwt_smem_batch"),
                                    code.find<decltype(mb_bwt_sa_batch)>("mb_bwt_sa_batch"),
                                    threads});
  code.find<decltype(mb_bwt_cache)>("mb_bwt_cache")(bwt, cached_kmer_length);
}

Measurement Minibwa::measure(const Batch& batch, const SmemOptions& options,
                             const Answers& expected, unsigned repeats) const {
  const QueryView queries = batch.queries.view(batch.first_checked);
  // Encoding is left out of minibwa's time, though it is part of haystack's.
  std::vector<std::uint8_t> codes;
  for (const char letter : batch.queries.text().substr(queries.offsets[0])) {
    codes.push_back(std::min(encode(letter) - symbol::A, 4));
  }
  const Results ours = expected.results();
  std::atomic<std::uint64_t> matches, hits, agreeing;

  const auto search = [&](std::uint64_t begin, std::uint64_t end) {
    std::vector<mb_sai_v> found(batch_reads);
    std::vector<mb_smem_entry_t> entries(batch_reads);
    std::vector<std::uint64_t> rows;
    std::uint64_t match_count = 0, hit_count = 0, agreeing_count = 0;
    for (std::uint64_t first = begin; first < end; first += batch_reads) {
      const std::uint64_t size = std::min(batch_reads, end - first);
      for (std::uint64_t i = 0; i < size; ++i) {
        const std::uint64_t* offset = queries.offsets + first + i;
        found[i].n = 0;
        entries[i].min_len = static_cast<std::int32_t>(options.min_length);
        entries[i].min_occ = 1;
        entries[i].en = static_cast<std::int32_t>(offset[1] - offset[0]);
        entries[i].q = &codes[offset[0] - queries.offsets[0]];
        entries[i].v = &found[i];
      }
      state_->smem_batch(nullptr, state_->bwt.get(), static_cast<int>(size), entries.data());
      rows.clear();
      for (std::uint64_t i = 0; i < size; ++i) {
        const std::span smems(found[i].a, found[i].n);
        match_count += smems.size();
        agreeing_count += std::ranges::equal(smems, ours.matches_of(first + i), same_interval);
        for (const mb_sai_t& smem : smems) {
          const std::uint64_t kept = std::min(smem.size, options.max_hits);
          for (std::uint64_t k = 0; k < kept; ++k) rows.push_back(smem.x[0] + k);
        }
      }
      state_->sa_batch(nullptr, state_->bwt.get(), std::ssize(rows), rows.data());
      hit_count += rows.size();
    }
    for (const mb_sai_v& list : found) std::free(list.a);
    matches += match_count;
    hits += hit_count;
    agreeing += agreeing_count;
  };
  const auto run = [&](unsigned /*repeat*/) {
    matches = hits = agreeing = 0;
    return seconds_of([&] { for_blocks(queries.size, 10 * batch_reads, state_->threads, search); });
  };
  run(0);
  const double seconds = median_seconds(repeats, run);
  check(agreeing >= queries.size * 9 / 10, "only " + std::to_string(agreeing) + " queries agree");
  return {seconds, matches, hits, {}};
}

}  // namespace haystack::bench
