#include "backend/engine_index.hpp"
#include "cuda/executor.cuh"

template class haystack::detail::IndexEngine<haystack::detail::CudaExecutor>;
