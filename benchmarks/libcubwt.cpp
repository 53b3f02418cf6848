#include <algorithm>

#include "peers.hpp"

namespace haystack::bench {

Row time_libcubwt(const SharedLibrary& library, const Sequences& genome, unsigned threads) {
  auto* allocate =
      library.find<std::int64_t(void**, std::int64_t)>("libcubwt_allocate_device_storage");
  auto* release = library.find<std::int64_t(void*)>("libcubwt_free_device_storage");
  auto* transform =
      library.find<std::int64_t(void*, const char*, char*, std::int64_t)>("libcubwt_bwt");

  const std::uint64_t bases = genome.bases();
  Sequences text(2, bases);
  for_blocks(bases, 1 << 21, threads, [&](std::uint64_t begin, std::uint64_t end) {
    const std::string_view part = genome.text().substr(begin, end - begin);
    copy_strand(text.letters(0).subspan(begin, part.size()), part, Strand::forward);
    copy_strand(text.letters(1).subspan(bases - end, part.size()), part, Strand::reverse);
  });
  const auto count_a = [&] { return std::ranges::count(text.text(), 'A'); };
  const auto a_before = count_a();

  const auto size = static_cast<std::int64_t>(text.bases());
  void* storage = nullptr;
  std::int64_t status = allocate(&storage, size);
  check(status == 0, "libcubwt refused this size with status " + std::to_string(status));
  const std::unique_ptr<void, std::int64_t (*)(void*)> owner(storage, release);
  char* const letters = text.letters().data();
  // As with haystack, a small run loads the kernels first.
  std::string scratch(1 << 20, 'N');
  status = transform(storage, letters, scratch.data(), std::min(size, std::ssize(scratch)));
  check(status >= 0, "libcubwt failed with status " + std::to_string(status));
  const double seconds = seconds_of([&] { status = transform(storage, letters, letters, size); });
  check(status >= 0, "libcubwt failed with status " + std::to_string(status));
  check(count_a() == a_before, "libcubwt's output is no permutation of its input");
  return {"build",
          "libcubwt",
          seconds,
          text.bases(),
          "symbols",
          0,
          "the BWT alone, with transfers but not allocation"};
}

}  // namespace haystack::bench
