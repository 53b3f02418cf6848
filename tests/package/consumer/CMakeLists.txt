# A project that takes haystack in one of the three ways, and checks that nothing comes along with
# it. ../run gives it a copy of the examples to build.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(haystack GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(haystack)
elseif(SOURCE)
  add_subdirectory(${SOURCE} haystack)
else()
  find_package(haystack 1 REQUIRED)
endif()

foreach(target haystack_command contract_tests haystack-bench tour)
  if(TARGET ${target})
    message(FATAL_ERROR "haystack added the target ${target}")
  endif()
endforeach()
if(CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "haystack set the build type")
endif()

enable_testing()
add_executable(unaffected unaffected.cpp)
target_link_libraries(unaffected PRIVATE haystack::haystack)
add_test(NAME unaffected COMMAND unaffected)
add_subdirectory(examples)
