find_package(doctest 2.4 REQUIRED)

# doctest's runner and the library with its internals, for every test program.
add_library(haystack_doctest STATIC support/doctest.cpp)
haystack_compile_options(haystack_doctest)
target_include_directories(haystack_doctest PUBLIC .)
target_link_libraries(haystack_doctest PUBLIC doctest::doctest haystack_internal)
target_compile_definitions(haystack_doctest PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

add_library(haystack_test_main STATIC support/main.cpp)
haystack_compile_options(haystack_test_main)
target_link_libraries(haystack_test_main PUBLIC haystack_doctest)
