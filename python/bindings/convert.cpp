#include "convert.hpp"

#include <nanobind/ndarray.h>

#include <cstddef>

namespace haystack::python {
namespace {

nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

[[noreturn]] void refuse_type(const char* expected, nb::handle object) {
  throw nb::type_error((std::string(expected) + ", not " + nb::inst_name(object).c_str()).c_str());
}

struct Field {
  const char *name, *format;
  std::size_t offset;
};

nb::dict record_type(std::size_t size, std::initializer_list<Field> fields) {
  nb::list names, formats, offsets;
  for (const Field& field : fields) {
    names.append(field.name);
    formats.append(field.format);
    offsets.append(field.offset);
  }
  nb::dict type;
  type["names"] = names;
  type["formats"] = formats;
  type["offsets"] = offsets;
  type["itemsize"] = size;
  return type;
}

/// nanobind's arrays hold no records, so NumPy reinterprets an array of bytes.
template <class Array>
Array view_as(nb::handle type, std::span<const std::byte> bytes, nb::handle owner) {
  using Bytes = nb::ndarray<nb::numpy, const std::uint8_t, nb::ndim<1>>;
  const nb::object array = nb::cast(Bytes(bytes.data(), {bytes.size()}, owner));
  return nb::borrow<Array>(array.attr("view")(type));
}

/// Messages quote file names and input, which need not be UTF-8.
nb::object message_of(const Error& error) {
  const std::string_view text = error.what();
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

nb::object twin_of(const Error& error, const char* class_name) {
  return nb::module_::import_("haystack._errors").attr(class_name)(message_of(error));
}

nb::object python_exception(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    return nb::handle(PyExc_OSError)(error.error_number(), message_of(error));
  } catch (const OutOfMemoryError& error) {
    const nb::object twin = twin_of(error, "OutOfMemoryError");
    twin.attr("space") = error.space() == MemorySpace::host ? "host" : "device";
    twin.attr("bytes_needed") = error.bytes_needed();
    return twin;
  } catch (const ArgumentError& error) {
    return twin_of(error, "ArgumentError");
  } catch (const InputError& error) {
    return twin_of(error, "InputError");
  } catch (const LimitError& error) {
    return twin_of(error, "LimitError");
  } catch (const IndexFormatError& error) {
    return twin_of(error, "IndexFormatError");
  } catch (const DeviceError& error) {
    return twin_of(error, "DeviceError");
  } catch (const Error& error) {
    return twin_of(error, "Error");
  }
}

Backend backend_named(std::string_view name) {
  if (name == "auto") return Backend::automatic;
  if (name == "cuda") return Backend::cuda;
  if (name == "cpu") return Backend::cpu;
  throw ArgumentError("the back end must be auto, cuda or cpu, not '" + std::string(name) + "'");
}

}  // namespace

std::string_view letters_of(nb::handle sequence) {
  if (nb::isinstance<nb::bytes>(sequence)) {
    const auto bytes = nb::borrow<nb::bytes>(sequence);
    return {bytes.c_str(), bytes.size()};
  }
  if (!nb::isinstance<nb::str>(sequence)) refuse_type("a sequence must be str or bytes", sequence);
  Py_ssize_t size = 0;
  const char* letters = PyUnicode_AsUTF8AndSize(sequence.ptr(), &size);
  if (letters == nullptr) throw nb::python_error();
  return {letters, static_cast<std::size_t>(size)};
}

nb::str name_to_python(std::string_view name) {
  return nb::borrow<nb::str>(
      checked(PyUnicode_DecodeUTF8(name.data(), std::ssize(name), "surrogateescape")));
}

std::string name_from_python(nb::handle name) {
  if (!nb::isinstance<nb::str>(name)) refuse_type("a name must be str", name);
  return std::string(letters_of(name.attr("encode")("utf-8", "surrogateescape")));
}

bool is_path_object(nb::handle object) { return nb::hasattr(object, "__fspath__"); }

bool is_mapping(nb::handle object) { return nb::hasattr(object, "items"); }

std::filesystem::path path_of(nb::handle object) {
  std::filesystem::path path;
  if (!nb::try_cast(object, path)) refuse_type("a file must be named by a str or a path", object);
  return path;
}

MatchRule rule_of(const Rule& rule) {
  const auto* name = std::get_if<std::string>(&rule);
  return name != nullptr ? MatchRule::named(*name) : std::get<MatchRule>(rule);
}

Resources resources_of(std::string_view backend, unsigned threads, std::vector<int> devices,
                       std::uint64_t max_memory, std::uint64_t max_gpu_memory) {
  return {backend_named(backend), threads, std::move(devices), max_memory, max_gpu_memory};
}

Resources interruptible(Resources resources) {
  resources.on_progress = [](const Progress&) {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  return resources;
}

NumberArray array_of(std::span<const std::uint64_t> numbers, nb::handle owner) {
  return view_as<NumberArray>(nb::str("i8"), std::as_bytes(numbers), owner);
}

RecordArray array_of(std::span<const Match> matches, nb::handle owner) {
  const nb::dict type = record_type(sizeof(Match), {{"start", "i8", offsetof(Match, start)},
                                                    {"end", "i8", offsetof(Match, end)},
                                                    {"count", "i8", offsetof(Match, count)}});
  return view_as<RecordArray>(type, std::as_bytes(matches), owner);
}

RecordArray array_of(std::span<const Hit> hits, nb::handle owner) {
  const nb::dict type = record_type(sizeof(Hit), {{"start", "i8", offsetof(Hit, start)},
                                                  {"sequence", "i4", offsetof(Hit, sequence)},
                                                  {"strand", "u2", offsetof(Hit, strand)},
                                                  {"mismatches", "u2", offsetof(Hit, mismatches)}});
  return view_as<RecordArray>(type, std::as_bytes(hits), owner);
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  const nb::object exception = python_exception(thrown);
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

}  // namespace haystack::python
