#pragma once

#include "backend/engine_on.hpp"
#include "search/search.hpp"

namespace haystack::detail {

template <class Executor>
void SearchEngine<Executor>::count(const IndexParts& index, const ChunkView& chunk,
                                   const Request& request, std::uint64_t* counts) {
  count_chunk(this->executor(), index, chunk, request, counts);
}

template <class Executor>
void SearchEngine<Executor>::search(const IndexParts& index, const ChunkView& chunk,
                                    const Request& request, const PageSink& sink) {
  search_chunk(this->executor(), index, chunk, request, sink);
}

}  // namespace haystack::detail
