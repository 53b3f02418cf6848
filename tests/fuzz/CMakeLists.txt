# The targets are always compiled. They become programs and tests in a Clang build whose
# CMAKE_CXX_FLAGS hold -fsanitize=address,undefined,fuzzer-no-link.
set(HAYSTACK_FUZZ_RUNS 10000 CACHE STRING "The inputs that each fuzzer tries under ctest")
# Short inputs reach more of the reader in the same time.
set(reader_bytes 400)
set(loader_bytes 4096)

foreach(name reader loader)
  if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    file(GLOB seeds ../data/*)
    list(JOIN seeds , seeds)
    haystack_add_test(fuzz_${name} fuzz_${name} -seed=1 -runs=${HAYSTACK_FUZZ_RUNS}
      -max_len=${${name}_bytes} -timeout=60 -seed_inputs=${seeds})
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
  endif()
  haystack_compile_options(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE haystack_internal)
endforeach()
