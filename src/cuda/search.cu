#include "backend/engine_search.hpp"
#include "cuda/executor.cuh"

template class haystack::detail::SearchEngine<haystack::detail::CudaExecutor>;
