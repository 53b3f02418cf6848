// Reads in and PAF out, around a function that places a batch.
#pragma once

#include <algorithm>
#include <chrono>
#include <haystack/haystack.hpp>
#include <iostream>
#include <vector>

#include "placement.hpp"

namespace mapper {

inline void write_paf(const haystack::Index& index, std::string_view name, std::size_t length,
                      const Placement& place) {
  const int quality = std::min(20 * (place.rival_edits - place.edits), 60);
  std::cout << name << '\t' << length << "\t0\t" << length << '\t'
            << (place.strand == Strand::forward ? '+' : '-') << '\t'
            << index.sequence_name(place.sequence) << '\t' << index.sequence_length(place.sequence)
            << '\t' << place.start << '\t' << place.end << '\t' << place.columns - place.edits
            << '\t' << place.columns << '\t' << quality << '\n';
}

/// `place_batch(reads)` returns a placement for each read.
template <class PlaceBatch>
void map_file(const haystack::Index& index, const char* path, PlaceBatch&& place_batch) {
  using Clock = std::chrono::steady_clock;
  std::ios::sync_with_stdio(false);
  const Clock::time_point start = Clock::now();
  std::chrono::duration<double> placing{};
  double total = 0;
  haystack::QueryReader reader(path);
  for (auto reads = reader.read(); reads.size() != 0; reads = reader.read()) {
    for (std::uint64_t i = 0; i < reads.size(); ++i) {
      if (reads.sequence(i).size() <= longest_read) continue;
      throw std::runtime_error(std::string(reads.name(i)) + " has more than " +
                               std::to_string(longest_read) + " bases");
    }
    const Clock::time_point before = Clock::now();
    const std::vector<Placement> places = place_batch(reads);
    placing += Clock::now() - before;
    for (std::uint64_t i = 0; i < reads.size(); ++i) {
      if (places[i].edits == unplaced) continue;
      write_paf(index, reads.name(i), reads.sequence(i).size(), places[i]);
    }
    total += static_cast<double>(reads.size());
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
  const std::chrono::duration<double> all = Clock::now() - start;
  if (total == 0) return;
  std::cerr << total / 1e6 / placing.count() << " M reads/s placed, " << total / 1e6 / all.count()
            << " M reads/s with reading and writing\n";
}

}  // namespace mapper
