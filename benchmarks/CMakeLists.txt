set(HAYSTACK_MINIBWA_SOURCE "" CACHE PATH "minibwa's source folder, to let haystack-bench load it")

find_package(CLI11 REQUIRED)

add_executable(haystack-bench
  answers.cpp build.cpp cases.cpp generate.cpp genome.cpp libcubwt.cpp main.cpp reads.cpp
  report.cpp search.cpp sequences.cpp texts.cpp)
haystack_compile_options(haystack-bench)
target_link_libraries(haystack-bench PRIVATE haystack_internal CLI11::CLI11 ${CMAKE_DL_LIBS})
set_target_properties(haystack-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(haystack_with_cuda)
  target_sources(haystack-bench PRIVATE device.cu)
endif()
if(HAYSTACK_MINIBWA_SOURCE)
  target_sources(haystack-bench PRIVATE minibwa.cpp)
  set_source_files_properties(minibwa.cpp PROPERTIES
    COMPILE_OPTIONS "-isystem;${HAYSTACK_MINIBWA_SOURCE}")
  target_compile_definitions(haystack-bench PRIVATE HAYSTACK_WITH_MINIBWA)
endif()
