#include "reads.hpp"

#include <stdexcept>
#include <string>

namespace haystack::bench {
namespace {

constexpr std::uint64_t attempts = 100'000;

}  // namespace

Hit ReadSimulator::draw(std::uint64_t number, std::span<char> read, double error_rate) const {
  Random random = random_.stream(number);
  for (std::uint64_t attempt = 0; attempt < attempts; ++attempt) {
    const std::uint64_t position = random.below(genome_.bases());
    const std::uint64_t sequence = genome_.sequence_at(position);
    const std::uint64_t start = position - genome_.start(sequence);
    const std::string_view place = genome_[sequence].substr(start, read.size());
    if (place.size() < read.size() || place.find('N') != std::string_view::npos) continue;
    const Strand strand = random_strand(random);
    copy_strand(read, place, strand);
    substitute(read, error_rate, random);
    return {start, static_cast<std::uint32_t>(sequence), strand, 0};
  }
  throw std::runtime_error("found no " + std::to_string(read.size()) + " bases in a row without N");
}

Sequences ReadSimulator::fill(Sequences batch, double error_rate) const {
  for_blocks(batch.size(), 1024, threads_, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) draw(i, batch.letters(i), error_rate);
  });
  return batch;
}

Sequences ReadSimulator::guides(std::uint64_t count) const {
  Sequences batch(count, 23);
  for (std::uint64_t i = 0; i < count; ++i) {
    std::uint64_t attempt = 0;
    for (; attempt < attempts; ++attempt) {
      draw(i * attempts + attempt, batch.letters(i), 0);
      if (batch[i].ends_with("GG")) break;
    }
    if (attempt == attempts) throw std::runtime_error("found no place for a guide");
    batch.letters(i)[20] = 'N';
  }
  return batch;
}

Sequences ReadSimulator::chromosome(std::uint64_t sequence, double error_rate) const {
  Sequences batch(1, genome_[sequence].size());
  Random random = random_;
  copy_strand(batch.letters(), genome_[sequence], Strand::forward);
  substitute(batch.letters(), error_rate, random);
  return batch;
}

}  // namespace haystack::bench
