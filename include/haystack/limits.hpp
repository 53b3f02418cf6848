// Input past these limits is refused with a LimitError.
#pragma once

#include <cstdint>

namespace haystack::limits {

/// Bases in one reference, counting one more for each sequence.
inline constexpr std::uint64_t reference_bases = 24'000'000'000;
inline constexpr std::uint64_t reference_sequences = 2'000'000'000;
inline constexpr std::uint64_t query_length = 4'000'000'000;
/// Bytes in the name of a reference sequence, or of a query in a FASTA or FASTQ file.
inline constexpr std::uint64_t name_length = 65'535;
inline constexpr unsigned mismatches = 4;
inline constexpr std::uint32_t sa_rate = 65'536;
inline constexpr unsigned threads = 4'096;

}  // namespace haystack::limits
