#include <haystack/reference.hpp>

#include "api/access.hpp"
#include "io/reference_data.hpp"
#include "parallel/threads.hpp"

namespace haystack {

Reference::Reference(unsigned threads)
    : data_(std::make_unique<detail::ReferenceData>(detail::thread_count(threads))) {}
Reference::Reference(Reference&&) noexcept = default;
Reference& Reference::operator=(Reference&&) noexcept = default;
Reference::~Reference() = default;

Reference Reference::from_file(const std::filesystem::path& path) {
  Reference reference;
  reference.add_file(path);
  return reference;
}

void Reference::add(std::string_view name, std::string_view sequence) {
  detail::Access::data_of(*this).add(name, sequence);
}

void Reference::add_file(const std::filesystem::path& path) {
  detail::Access::data_of(*this).add_file(path);
}

namespace detail {

ReferenceData& Access::data_of(Reference& reference) {
  // A reference that was moved from is empty.
  if (!reference.data_) reference = Reference();
  return *reference.data_;
}

IndexArrays Access::take_arrays(Reference& reference) { return data_of(reference).take_arrays(); }

}  // namespace detail
}  // namespace haystack
