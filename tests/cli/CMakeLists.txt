if(NOT TARGET haystack_command)
  return()
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS *.cpp)
add_executable(cli_tests ${cli_sources})
haystack_compile_options(cli_tests)
target_link_libraries(cli_tests PRIVATE haystack_test_support)
add_dependencies(cli_tests haystack_command)

# The program finds the command and the data from its own place, so a build can change nodes.
set_target_properties(cli_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(COPY ../data DESTINATION ${PROJECT_BINARY_DIR}/tests)

haystack_add_test(cli cli_tests --test-suite-exclude=caps,mounts,mpirun,qemu)
haystack_add_test(cli_cuda cli_tests --backend=cuda --test-suite=cuda)
foreach(suite caps mounts mpirun qemu)
  haystack_add_test(cli_${suite} cli_tests --test-suite=${suite})
endforeach()
