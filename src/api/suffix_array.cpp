#include <haystack/suffix_array.hpp>

#include "api/access.hpp"
#include "backend/choose.hpp"
#include "backend/transfer.hpp"
#include "build/plan.hpp"
#include "parallel/threads.hpp"

namespace haystack {
namespace {

/// The first is the separator that ends the text.
void list_suffixes(std::string_view text, const Resources& resources,
                   const detail::SuffixHandler& handle) {
  const detail::Station station(detail::choose_processor(resources, {}),
                                detail::thread_count(resources.threads));
  if (text.empty()) return handle(0, symbol::separator);
  Reference reference(resources.threads);
  reference.add("text", text);
  detail::IndexArrays arrays = detail::Access::take_arrays(reference);
  arrays.shape = shape_for(arrays.shape, {.forward_only = true});
  arrays = place_reference(station, arrays, detail::bytes_to_sort(text.size() + 1, 0),
                           resources.on_progress);
  station.engine->list_suffixes(arrays, resources.on_progress, handle);
}

}  // namespace

std::vector<std::uint64_t> suffix_array(std::string_view text, const Resources& resources) {
  std::vector<std::uint64_t> positions;
  positions.reserve(text.size());
  list_suffixes(text, resources, [&](std::uint64_t position, Symbol /*before*/) {
    if (position != text.size()) positions.push_back(position);
  });
  return positions;
}

std::string bwt(std::string_view text, const Resources& resources) {
  std::string letters;
  letters.reserve(text.size() + 1);
  list_suffixes(text, resources,
                [&](std::uint64_t /*position*/, Symbol before) { letters += decode(before); });
  return letters;
}

}  // namespace haystack
