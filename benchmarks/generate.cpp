#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "commands.hpp"

namespace haystack::bench {
namespace {

constexpr std::uint64_t line_width = 80;

class Output {
 public:
  Output(const std::string& path, unsigned threads)
      : path_(path), file_(path, std::ios::binary), parts_(threads) {
    flush();
  }

  void write(const std::string& text) { file_ << text; }

  /// Formats items of about `item_bytes` on all threads, and writes them in order.
  void write(std::uint64_t items, std::uint64_t item_bytes,
             const std::function<void(std::uint64_t, std::string&)>& append) {
    const std::uint64_t block = detail::divide_up(1 << 21, item_bytes);
    const auto threads = static_cast<unsigned>(parts_.size());
    for (std::uint64_t done = 0; done < items; done += block * threads) {
      const std::uint64_t count = std::min(block * threads, items - done);
      for_blocks(count, block, threads, [&](std::uint64_t begin, std::uint64_t end) {
        std::string part = std::move(parts_[begin / block]);
        part.clear();
        for (std::uint64_t i = begin; i < end; ++i) append(done + i, part);
        parts_[begin / block] = std::move(part);
      });
      for (std::uint64_t i = 0; i * block < count; ++i) write(parts_[i]);
    }
  }

  void flush() {
    if (!file_.flush()) throw std::runtime_error("cannot write " + path_);
  }

 private:
  std::string path_;
  std::ofstream file_;
  std::vector<std::string> parts_;
};

void write_fasta(const Sequences& genome, Output output) {
  for (std::uint64_t i = 0; i < genome.size(); ++i) {
    output.write('>' + genome.name(i) + '\n');
    output.write(detail::divide_up(genome[i].size(), line_width), line_width,
                 [&](std::uint64_t line, std::string& text) {
                   text.append(genome[i].substr(line * line_width, line_width)).push_back('\n');
                 });
  }
  output.flush();
}

}  // namespace

void run(const GenerateCommand& command, const Source& source) {
  const Sequences genome = source.load();
  if (!command.fasta_output.empty()) write_fasta(genome, {command.fasta_output, source.threads});
  if (command.fastq_output.empty()) return;

  const ReadSimulator simulator(genome, source);
  const std::string qualities = "\n+\n" + std::string(command.length, 'I') + '\n';
  Output output(command.fastq_output, source.threads);
  output.write(command.reads, 2 * command.length, [&](std::uint64_t i, std::string& text) {
    std::string read(command.length, 'N');
    const Hit place = simulator.draw(i, read, command.error_rate);
    text += '@' + std::to_string(i) + ':' + genome.name(place.sequence);
    text += place.strand == Strand::forward ? ":+:" : ":-:";
    text += std::to_string(place.start) + '\n';
    text += read;
    text += qualities;
  });
  output.flush();
}

}  // namespace haystack::bench
