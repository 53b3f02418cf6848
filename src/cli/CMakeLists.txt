include(GNUInstallDirs)
find_package(CLI11 2.1 REQUIRED)

file(GLOB command_sources CONFIGURE_DEPENDS *.cpp)
add_executable(haystack_command ${command_sources})
haystack_compile_options(haystack_command)
target_link_libraries(haystack_command PRIVATE haystack_internal CLI11::CLI11)
set_target_properties(haystack_command PROPERTIES
  OUTPUT_NAME haystack RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS haystack_command)
