find_package(doctest 2.4 REQUIRED)

# More optimisation would add more to the tests' compile time than it takes off their run.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)

# The oracle, the generators, a main that takes --backend=cuda, and the library with its internals.
add_library(haystack_test_support STATIC
  support/doctest.cpp support/harness.cpp support/oracle.cpp support/random.cpp support/scenario.cpp)
haystack_compile_options(haystack_test_support)
target_include_directories(haystack_test_support PUBLIC .)
target_link_libraries(haystack_test_support PUBLIC doctest::doctest haystack_internal)
target_compile_definitions(haystack_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# A test that ends with status 77 lacks a GPU or a peer, and shows as skipped.
function(haystack_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

file(GLOB contract_sources CONFIGURE_DEPENDS contract/*.cpp)
add_executable(contract_tests ${contract_sources})
haystack_compile_options(contract_tests)
target_link_libraries(contract_tests PRIVATE haystack_test_support)
haystack_add_test(contract_cpu contract_tests)
haystack_add_test(contract_cuda contract_tests --backend=cuda)

find_library(DIVSUFSORT_LIBRARY divsufsort)
if(DIVSUFSORT_LIBRARY)
  target_link_libraries(contract_tests PRIVATE ${DIVSUFSORT_LIBRARY})
  # With a copy beside it, the program can be built on one node and run on another.
  file(COPY ${DIVSUFSORT_LIBRARY} DESTINATION . FOLLOW_SYMLINK_CHAIN)
  set_target_properties(contract_tests PROPERTIES BUILD_RPATH $ORIGIN)
endif()
target_compile_definitions(contract_tests PRIVATE
  HAYSTACK_HAS_DIVSUFSORT=$<BOOL:${DIVSUFSORT_LIBRARY}>)

if(haystack_with_cuda)
  add_executable(device_tests cuda/own_kernels.cu cuda/searches.cpp)
  haystack_compile_options(device_tests)
  target_link_libraries(device_tests PRIVATE haystack_test_support)
  haystack_add_test(device_api device_tests --backend=cuda)
endif()

file(GLOB io_sources CONFIGURE_DEPENDS io/*.cpp)
add_executable(io_tests ${io_sources})
haystack_compile_options(io_tests)
target_link_libraries(io_tests PRIVATE haystack_test_support)
haystack_add_test(io io_tests --test-suite-exclude=large)
haystack_add_test(io_large io_tests --test-suite=large)

# Every other folder of tests describes itself.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
