#include "backend/engine_search.hpp"
#include "cpu/executor.hpp"

template class haystack::detail::SearchEngine<haystack::detail::CpuExecutor>;
