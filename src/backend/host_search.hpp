// Searches for batches in host memory. On devices, several threads each copy, search and copy back
// chunks of a batch on a stream of their own, so that copies overlap kernels.
#pragma once

#include <cstdint>
#include <haystack/results.hpp>
#include <memory>
#include <vector>

#include "backend/resident_index.hpp"

namespace haystack::detail {

/// One entry for each thread that is to drive an engine; an index may appear many times.
using Crew = std::vector<std::shared_ptr<ResidentIndex>>;

std::vector<std::uint64_t> count_on(const Crew& crew, QueryView queries, const Request& request);
Results collect_on(const Crew& crew, QueryView queries, const Request& request,
                   Memory& result_memory);
void page_on(const Crew& crew, QueryView queries, const Request& request, Memory& result_memory,
             const PageHandler& handler);

}  // namespace haystack::detail
