# Decides whether CUDA is built, and how this project's own targets are compiled.

if(NOT HAYSTACK_CUDA MATCHES "^(AUTO|ON|OFF)$")
  message(FATAL_ERROR "HAYSTACK_CUDA is '${HAYSTACK_CUDA}'; it must be AUTO, ON or OFF")
endif()

set(haystack_with_cuda OFF)
if(NOT HAYSTACK_CUDA STREQUAL "OFF")
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(haystack_with_cuda ON)
  elseif(HAYSTACK_CUDA STREQUAL "ON")
    message(FATAL_ERROR "HAYSTACK_CUDA is ON, but nvcc was not found; set CMAKE_CUDA_COMPILER")
  endif()
endif()

if(haystack_with_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for the A100 and the H100; the driver compiles the PTX for any other card.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
endif()
message(STATUS "haystack: CUDA back end ${haystack_with_cuda}")

function(haystack_compile_options target)
  set(warnings -Wall -Wextra -Wshadow $<$<BOOL:${HAYSTACK_WERROR}>:-Werror>)
  set(cuda_flags -std=c++20 --extended-lambda -Xcompiler=-Wall,-Wextra
      $<$<BOOL:${HAYSTACK_WERROR}>:-Werror=all-warnings>)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  # CMake before 3.26 cannot select C++20 for CUDA, hence the flag above.
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF)
endfunction()
