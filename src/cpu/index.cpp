#include "backend/engine_index.hpp"
#include "cpu/executor.hpp"

template class haystack::detail::IndexEngine<haystack::detail::CpuExecutor>;
