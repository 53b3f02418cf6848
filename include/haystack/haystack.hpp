// The whole host API. It needs no CUDA header; calls on device memory are in
// <haystack/cuda/device_index.hpp>.
#pragma once

#include <haystack/errors.hpp>
#include <haystack/index.hpp>
#include <haystack/limits.hpp>
#include <haystack/match_rule.hpp>
#include <haystack/options.hpp>
#include <haystack/queries.hpp>
#include <haystack/reference.hpp>
#include <haystack/results.hpp>
#include <haystack/searcher.hpp>
#include <haystack/suffix_array.hpp>
#include <haystack/system.hpp>
