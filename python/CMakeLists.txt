# The extension module, built by pip through ../pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS
  bindings/convert.cpp bindings/index.cpp bindings/module.cpp bindings/searcher.cpp)
haystack_compile_options(_core)
target_link_libraries(_core PRIVATE haystack::haystack)
# The CUDA runtime inside stays apart from those of other packages.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

nanobind_add_stub(haystack_stub
  MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)

install(TARGETS _core LIBRARY DESTINATION haystack)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION haystack)
