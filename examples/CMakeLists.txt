# A project of its own, which uses haystack as any other would:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX [-DEXAMPLES_CUDA=ON]
cmake_minimum_required(VERSION 3.22)
project(haystack_examples LANGUAGES CXX)

option(EXAMPLES_CUDA "Also build the examples that have kernels" OFF)

if(NOT TARGET haystack::haystack)
  find_package(haystack 1 REQUIRED)
endif()

function(add_example name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE haystack::haystack)
endfunction()

add_example(first first.cpp)
add_example(tour tour.cpp)
add_example(cpu_mapper mapper/cpu_mapper.cpp)

enable_testing()
set(data ${CMAKE_CURRENT_SOURCE_DIR}/data)
add_test(NAME example_first COMMAND first WORKING_DIRECTORY ${data})
set_tests_properties(example_first PROPERTIES PASS_REGULAR_EXPRESSION "^chr1 120\nchr2 45\n$")
add_test(NAME example_tour COMMAND tour ${data}/reads.fq)
set(maps_sample sh -c
    "\"$0\" \"$1/genome.fa\" \"$1/reads.fq\" > \"$0.paf\" && diff \"$0.paf\" \"$1/reads.paf\"")
add_test(NAME example_cpu_mapper COMMAND ${maps_sample} $<TARGET_FILE:cpu_mapper> ${data})

if(EXAMPLES_CUDA)
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    string(APPEND CMAKE_CUDA_FLAGS " -std=c++20")
  endif()
  add_example(custom_kernel custom_kernel.cu)
  add_example(device_tour device_tour.cu)
  add_example(gpu_mapper mapper/gpu_mapper.cu)

  add_test(NAME example_custom_kernel COMMAND custom_kernel)
  add_test(NAME example_device_tour COMMAND device_tour)
  add_test(NAME example_gpu_mapper COMMAND ${maps_sample} $<TARGET_FILE:gpu_mapper> ${data})
  set_tests_properties(example_custom_kernel example_device_tour example_gpu_mapper
    PROPERTIES SKIP_RETURN_CODE 77)
endif()
