// Between Python's values and the library's.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <haystack/haystack.hpp>

namespace haystack::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_index(nb::module_& module);
void bind_searcher(nb::module_& module);

/// Declares an object that the stubs annotate in a given way. Whoever reads it checks its type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HAYSTACK_ANNOTATED(Type, annotation)                \
  class Type : public nb::object {                          \
    NB_OBJECT_DEFAULT(Type, object, annotation, any_object) \
  }
// NOLINTEND(bugprone-macro-parentheses)

inline bool any_object(PyObject* /*object*/) { return true; }

HAYSTACK_ANNOTATED(Letters, "str | bytes");
HAYSTACK_ANNOTATED(NumberArray, "numpy.typing.NDArray[numpy.int64]");
HAYSTACK_ANNOTATED(RecordArray, "numpy.typing.NDArray[numpy.void]");

/// Lets other Python threads run meanwhile. `work` touches no Python object.
template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// The bytes of a str or bytes object, valid while it lives.
std::string_view letters_of(nb::handle sequence);

/// Names are kept byte for byte, so bytes that are not UTF-8 travel as in file names.
nb::str name_to_python(std::string_view name);
std::string name_from_python(nb::handle name);

bool is_path_object(nb::handle object);
bool is_mapping(nb::handle object);
std::filesystem::path path_of(nb::handle object);

using Rule = std::variant<std::string, MatchRule>;
MatchRule rule_of(const Rule& rule);

/// None means all.
using MaxHits = std::optional<std::uint64_t>;

/// The keywords for the parameters of `resources_of`.
#define HAYSTACK_RESOURCE_KEYWORDS                                                             \
  "backend"_a = "auto", "threads"_a = 0, "devices"_a = std::vector<int>(), "max_memory"_a = 0, \
  "max_gpu_memory"_a = 0

Resources resources_of(std::string_view backend, unsigned threads, std::vector<int> devices,
                       std::uint64_t max_memory, std::uint64_t max_gpu_memory);

/// Lets Ctrl-C end long work, between its steps.
Resources interruptible(Resources resources);

/// Read-only NumPy arrays over memory that `owner` keeps alive. Numbers are signed there,
/// since NumPy turns sums of signed and unsigned ones into floats.
NumberArray array_of(std::span<const std::uint64_t> numbers, nb::handle owner);
RecordArray array_of(std::span<const Match> matches, nb::handle owner);
RecordArray array_of(std::span<const Hit> hits, nb::handle owner);

template <class T>
auto array_of(std::vector<T> values) {
  auto kept = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      kept.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return array_of(std::span<const T>(*kept.release()), owner);
}

/// Raises the Python twin of a library error.
void translate_error(const std::exception_ptr& thrown, void* /*payload*/);

}  // namespace haystack::python
