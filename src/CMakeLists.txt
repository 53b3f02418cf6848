find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
set(dependencies OpenMP::OpenMP_CXX Threads::Threads ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS
  api/*.cpp backend/*.cpp build/*.cpp cpu/*.cpp index/*.cpp io/*.cpp parallel/*.cpp search/*.cpp)
if(haystack_with_cuda)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cu cuda/*.cpp)
  list(APPEND dependencies CUDA::cudart_static)
endif()

add_library(haystack_objects OBJECT ${sources} ${cuda_sources})
haystack_compile_options(haystack_objects)
target_include_directories(haystack_objects PRIVATE . ../include)
target_link_libraries(haystack_objects PRIVATE ${dependencies})
target_compile_definitions(haystack_objects PRIVATE
  HAYSTACK_VERSION="${PROJECT_VERSION}" HAYSTACK_WITH_CUDA=$<BOOL:${haystack_with_cuda}>)
# Keeps our CUB apart from an aligner's own. Architectures are compiled side by side.
target_compile_options(haystack_objects PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:-DTHRUST_CUB_WRAPPED_NAMESPACE=haystack_cccl;--threads=0>")
set_target_properties(haystack_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON
  CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

# What users link.
if(HAYSTACK_SHARED)
  add_library(haystack SHARED $<TARGET_OBJECTS:haystack_objects>)
  # The CUDA runtime inside stays private, so that a user may link another or none.
  target_link_options(haystack PRIVATE LINKER:--exclude-libs,ALL)
else()
  add_library(haystack STATIC $<TARGET_OBJECTS:haystack_objects>)
endif()
add_library(haystack::haystack ALIAS haystack)
target_include_directories(haystack PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(haystack PRIVATE ${dependencies})
target_compile_features(haystack INTERFACE cxx_std_20)
set_target_properties(haystack PROPERTIES
  LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# What the command, the bindings and the tests link: the same code with its internals in reach.
add_library(haystack_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:haystack_objects>)
target_include_directories(haystack_internal PUBLIC . ../include)
target_link_libraries(haystack_internal PUBLIC ${dependencies})
target_compile_definitions(haystack_internal PUBLIC HAYSTACK_WITH_CUDA=$<BOOL:${haystack_with_cuda}>)
set_target_properties(haystack_internal PROPERTIES LINKER_LANGUAGE CXX)
