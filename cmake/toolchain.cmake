# Decides whether CUDA is built, and how this project's own targets are compiled.

if(NOT HAYSTACK_CUDA MATCHES "^(AUTO|ON|OFF)$")
  message(FATAL_ERROR "HAYSTACK_CUDA is '${HAYSTACK_CUDA}'; it must be AUTO, ON or OFF")
endif()

set(haystack_with_cuda OFF)
if(NOT HAYSTACK_CUDA STREQUAL "OFF")
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(haystack_with_cuda ON)
  else()
    find_program(nvcc_path nvcc PATHS /usr/local/cuda/bin NO_CACHE)
    if(nvcc_path)
      execute_process(COMMAND ${nvcc_path} --version OUTPUT_VARIABLE nvcc_says)
    endif()
    if(nvcc_says MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
      set(CMAKE_CUDA_COMPILER ${nvcc_path} CACHE FILEPATH "The CUDA compiler" FORCE)
      set(haystack_with_cuda ON)
    elseif(HAYSTACK_CUDA STREQUAL "ON")
      message(FATAL_ERROR "HAYSTACK_CUDA is ON, but no nvcc 12 or later was found; "
        "set CMAKE_CUDA_COMPILER")
    elseif(nvcc_path)
      message(WARNING "${nvcc_path} is older than CUDA 12, so only the CPU back end is built")
    endif()
  endif()
endif()

if(haystack_with_cuda)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
    enable_language(CUDA)
  else()
    # Machine code for each data-centre card that the toolkit knows, from the V100 or the T4 to the
    # B200, and PTX for later ones. Some value must come first, or CMake caches its own.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real)
    enable_language(CUDA)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
      list(PREPEND CMAKE_CUDA_ARCHITECTURES 70-real)
    endif()
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
      list(APPEND CMAKE_CUDA_ARCHITECTURES 90)
    else()
      list(APPEND CMAKE_CUDA_ARCHITECTURES 90-real 100)
    endif()
  endif()
  find_package(CUDAToolkit 12 REQUIRED)
  message(STATUS "haystack: CUDA back end for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "haystack: no CUDA back end")
endif()

function(haystack_compile_options target)
  set(warnings -Wall -Wextra -Wshadow -Wno-psabi $<$<BOOL:${HAYSTACK_WERROR}>:-Werror>)
  set(cuda_flags -std=c++20 --extended-lambda -Xcompiler=-Wall,-Wextra
      $<$<BOOL:${HAYSTACK_WERROR}>:-Werror=all-warnings>)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  # CMake before 3.25.2 cannot select C++20 for CUDA, hence the flag above.
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF)
endfunction()
