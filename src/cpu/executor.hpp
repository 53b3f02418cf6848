// The executor for OpenMP threads; parallel/executor.hpp states what each call does.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <span>
#include <thread>

#include "backend/engine_on.hpp"
#include "cpu/dispatch.hpp"
#include "cpu/radix_sort.hpp"
#include "parallel/bytewise.hpp"
#include "parallel/threads.hpp"

namespace haystack::detail {

class CpuExecutor;
extern template class IndexEngine<CpuExecutor>;
extern template class SearchEngine<CpuExecutor>;

class CpuExecutor final : public SearchEngine<CpuExecutor> {
 public:
  /// A host is shared with other jobs, so construction takes only what makes it fast.
  std::uint64_t modest_build_bytes(std::uint64_t bases, std::uint64_t name_bytes) const {
    const std::uint64_t total = bases * 57 / 10 + name_bytes;
    const std::uint64_t stacks_and_heaps = threads_ * (std::uint64_t{7} << 18);
    return total - std::min(total, stacks_and_heaps);
  }

  CpuExecutor(std::shared_ptr<Memory> memory, const Tuning& tuning, unsigned threads)
      : SearchEngine(std::move(memory), tuning), threads_(threads) {}

  std::uint64_t max_lanes() const { return std::uint64_t{threads_} * lanes_per_thread; }

  void fill(void* destination, int byte, std::uint64_t bytes) override {
    for_each_part(bytes, std::uint64_t{2} << 20, [=](std::uint64_t begin, std::uint64_t end) {
      std::memset(static_cast<char*>(destination) + begin, byte, end - begin);
    });
  }
  void to_host(void* host, const void* source, std::uint64_t bytes) override {
    parallel_copy(host, source, bytes, threads_);
  }
  void from_host(void* destination, const void* host, std::uint64_t bytes) override {
    parallel_copy(destination, host, bytes, threads_);
  }
  void finish() override {}

  template <class Function>
  void for_each(std::uint64_t count, const Function& function, std::uint64_t grain = 4096) {
    for_each_part(count, grain, [&](std::uint64_t begin, std::uint64_t end) {
      run_natively([=] {
        const Function local = function;  // A copy that no store can alias stays in registers.
        for (std::uint64_t i = begin; i < end; ++i) local(i);
      });
    });
  }

  /// One pass: each part sums its values, waits for the part before, and then uses them.
  template <class T, class Value, class Use>
  T scan(std::uint64_t count, const Value& value, const Use& use) {
    constexpr std::uint64_t part = (std::uint64_t{128} << 10) / std::max<std::size_t>(sizeof(T), 8);
    T total{};
    std::atomic<std::uint64_t> summed = 0;
    for_each_part(count, part, [&](std::uint64_t begin, std::uint64_t end) {
      run_natively([&, begin, end] {
        const Value local_value = value;
        const Use local_use = use;
        std::array<T, part> values;
        T sum{};
        for (std::uint64_t i = begin; i < end; ++i)
          sum = sum + (values[i - begin] = local_value(i));
        while (summed.load(std::memory_order_acquire) != begin) std::this_thread::yield();
        T before = total;
        total = total + sum;
        summed.store(end, std::memory_order_release);
        for (std::uint64_t i = begin; i < end; ++i) {
          local_use(i, before, values[i - begin]);
          before = before + values[i - begin];
        }
      });
    });
    return total;
  }

  template <class Flags, class Store>
  void ballot(std::uint64_t blocks, const Flags& flags, const Store& store) {
    // Packing in registers beats `bit_of_64_bytes` here, whose loads would wait for 64 stores.
    const auto vote = [=](std::uint64_t block) {
      BallotPlanes planes{};
      for (unsigned first = 0; first < 64; first += 8) {
        std::uint64_t bytes = 0;
        for (unsigned i = 0; i < 8; ++i)
          bytes |= std::uint64_t{flags(64 * block + first + i)} << 8 * i;
        for (unsigned p = 0; p < ballot_planes; ++p) {
          planes.plane[p] |= std::uint64_t{bit_of_each_byte(bytes, p)} << first;
        }
      }
      store(block, planes);
    };
    for_each(blocks, vote, 256);
  }

  std::uint64_t select(const Labels& labels, std::uint64_t label, std::span<std::uint64_t> out) {
    constexpr std::uint64_t part = 4096;
    std::atomic<std::uint64_t> total = 0;
    for_each_part(labels.chunks, part, [&](std::uint64_t begin, std::uint64_t end) {
      run_natively([=, &total] {
        std::array<std::uint64_t, part> words;
        std::uint64_t bits = 0;
        // Short strips keep a stream of reads going in every plane at once.
        for (std::uint64_t strip = 0; strip < end - begin; strip += 32) {
          const std::uint64_t stop = std::min(strip + 32, end - begin);
          for (std::uint64_t i = strip; i < stop; ++i)
            words[i] = labels.agreeing(begin + i, 0, label);
          for (unsigned p = 1; p < labels.plane_count; ++p) {
            for (std::uint64_t i = strip; i < stop; ++i)
              words[i] &= labels.agreeing(begin + i, p, label);
          }
          for (std::uint64_t i = strip; i < stop; ++i) bits += popcount(words[i]);
        }
        const std::uint64_t first = total.fetch_add(bits, std::memory_order_relaxed);
        if (first + bits <= out.size()) expand(words.data(), 64 * begin, out.subspan(first, bits));
      });
    });
    return total;
  }

  void sort(SortArrays& arrays, std::uint64_t count, unsigned key_bits,
            unsigned grouped_from) const {
    radix_sort(arrays, count, key_bits, grouped_from, threads_);
  }

  /// Each thread steps its lanes in turn, so that one's prefetch lands while the others work.
  template <class Search>
  void run(std::uint64_t tasks, std::uint64_t lanes, const Search& search) {
    lanes = std::min({lanes, tasks, max_lanes()});
    if (lanes == 0) return;
    const std::uint64_t teams = std::min<std::uint64_t>(threads_, lanes);
    TaskQueue queue{0, tasks, std::clamp<std::uint64_t>(tasks / lanes / 8, 1, 256),
                    tuning().scramble};
    parallel_for(teams, threads_, [&](std::uint64_t team) {
      run_natively([&] { interleave(search, queue, team * (lanes / teams), lanes / teams); });
    });
  }

 private:
  static constexpr unsigned lanes_per_thread = 24;

  /// Fills `out` with the set bits of as many words as that takes, numbered from `first`.
  static void expand(const std::uint64_t* words, std::uint64_t first,
                     std::span<std::uint64_t> out) {
    // Most words have few bits. Writing some too many costs less than a mispredicted branch.
    constexpr std::ptrdiff_t blind = 3;
    const std::uint64_t* const end = out.data() + out.size();
    for (std::uint64_t* next = out.data(); next != end; first += 64) {
      std::uint64_t bits = *words++;
      std::uint64_t* const after = next + popcount(bits);
      if (end - next >= blind) {
        for (unsigned i = 0; i < blind; ++i, bits &= bits - 1) {
          *next++ = first + lowest_bit(bits | std::uint64_t{1} << 63);
        }
      }
      for (; bits != 0; bits &= bits - 1) *next++ = first + lowest_bit(bits);
      next = after;
    }
  }

  struct TaskQueue {
    std::atomic<std::uint64_t> next;
    std::uint64_t size, claim;
    bool backwards;
  };

  template <class Search>
  static void interleave(const Search& shared, TaskQueue& queue, std::uint64_t first_lane,
                         std::uint64_t lanes) {
    const Search search = shared;
    std::array<typename Search::State, lanes_per_thread> states{};
    std::uint64_t next = 0, end = 0;
    const auto refill = [&](unsigned lane) {
      while (true) {
        if (next == end) {
          next = std::min(queue.next.fetch_add(queue.claim, std::memory_order_relaxed), queue.size);
          end = std::min(next + queue.claim, queue.size);
          if (next == end) return false;
        }
        const std::uint64_t task = queue.backwards ? queue.size - ++next : next++;
        if (search.start(states[lane], task, first_lane + lane)) return true;
      }
    };
    std::uint32_t busy = 0;
    for (unsigned lane = 0; lane < lanes; ++lane) busy |= refill(lane) ? 1U << lane : 0;
    while (busy != 0) {
      for (std::uint32_t left = busy; left != 0; left &= left - 1) {
        const unsigned lane = lowest_bit(left);
        if (!search.step(states[lane]) && !refill(lane)) busy &= ~(1U << lane);
      }
    }
  }

  template <class Work>
  void for_each_part(std::uint64_t count, std::uint64_t part, const Work& work) const {
    parallel_for(divide_up(count, part), threads_,
                 [&](std::uint64_t i) { work(i * part, std::min(count, (i + 1) * part)); });
  }

  unsigned threads_;
};

}  // namespace haystack::detail
