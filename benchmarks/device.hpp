// The benchmarks' own work on the GPU. Only a build `with_cuda` defines these.
#pragma once

#include <cstdint>
#include <functional>
#include <haystack/cuda/device_index.hpp>

#include "answers.hpp"
#include "report.hpp"

namespace haystack::bench {

inline constexpr bool with_cuda = HAYSTACK_WITH_CUDA != 0;

/// Times a call that waits for its own kernels. Repeat 0 is what `ncu --profile-from-start off`
/// sees.
double device_seconds(unsigned repeat, const std::function<void()>& call);

/// Dependent 32-byte reads from a table of 4 GiB: the ceiling for any search.
Row time_random_reads(unsigned repeats);

/// Times whole calls with the queries and the results on the device, after one to warm up.
Measurement measure(const DeviceIndex& index, const Batch& batch, const Search& search,
                    unsigned repeats);

/// The seconds to locate `count` random rows, of which some are checked against the genome.
double locate_random_rows(const DeviceIndex& index, const Sequences& genome, std::uint64_t count,
                          unsigned repeats);

}  // namespace haystack::bench
