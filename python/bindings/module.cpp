// The module, and its calls that need no index.
#include <nanobind/stl/map.h>

#include "convert.hpp"

namespace haystack::python {
namespace {

using RuleChanges = std::optional<std::map<char, std::string>>;

void bind_system(nb::module_& module) {
  module.def("version", &version);
  nb::class_<Device>(module, "Device", "A CUDA device.")
      .def_ro("id", &Device::id)
      .def_ro("name", &Device::name)
      .def_ro("memory_bytes", &Device::memory_bytes);
  nb::class_<Devices>(module, "Devices", "What `find_devices` found.")
      .def_ro("usable", &Devices::usable)
      .def_ro("problem", &Devices::problem, "If none is usable: the cause, and a hint.");
  module.def("find_devices", &find_devices, nb::call_guard<nb::gil_scoped_release>(),
             "The CUDA devices that this build can run on.");
}

void bind_match_rule(nb::module_& module) {
  nb::class_<MatchRule>(module, "MatchRule", "Which reference symbols each query symbol matches.")
      .def(
          "__init__",
          [](MatchRule* self, std::string_view name, const RuleChanges& changes) {
            MatchRule rule = MatchRule::named(name);
            for (const auto& [query, reference] : changes.value_or(RuleChanges::value_type())) {
              rule = rule.with(query, reference);
            }
            new (self) MatchRule(rule);
          },
          "base"_a = "exact", "changes"_a = nb::none(),
          "A named rule, in which each key of `changes` matches just the letters of its value.");
}

/// `stage(text, resources)` runs without the GIL, and `to_python` takes its result.
template <class Stage, class ToPython>
void bind_stage(nb::module_& module, const char* name, Stage stage, ToPython to_python,
                const char* doc) {
  module.def(
      name,
      [=](const Letters& text, std::string_view backend, unsigned threads, std::vector<int> devices,
          std::uint64_t max_memory, std::uint64_t max_gpu_memory) {
        const std::string_view letters = letters_of(text);
        const Resources resources = interruptible(
            resources_of(backend, threads, std::move(devices), max_memory, max_gpu_memory));
        return to_python(without_gil([&] { return stage(letters, resources); }));
      },
      "text"_a, nb::kw_only(), HAYSTACK_RESOURCE_KEYWORDS, doc);
}

void bind_module(nb::module_& module) {
  nb::register_exception_translator(translate_error);
  bind_system(module);
  bind_match_rule(module);
  bind_index(module);
  bind_searcher(module);
  bind_stage(
      module, "suffix_array", &suffix_array,
      [](std::vector<std::uint64_t> starts) { return array_of(std::move(starts)); },
      "The start of each suffix of a DNA text, in sorted order.");
  bind_stage(
      module, "bwt", &bwt, [](std::string letters) { return letters; },
      "The Burrows-Wheeler transform of a DNA text followed by `$`.");
}

}  // namespace
}  // namespace haystack::python

NB_MODULE(_core, module) { haystack::python::bind_module(module); }
