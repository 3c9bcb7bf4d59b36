enable_language(C)
set(ZSTD_SOURCE "" CACHE PATH "zstd's lib folder")
file(GLOB zstd_sources ${ZSTD_SOURCE}/common/*.c ${ZSTD_SOURCE}/compress/*.c ${ZSTD_SOURCE}/decompress/*.c)
add_library(zstd STATIC ${zstd_sources})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM DYNAMIC_BMI2=0
  # Only the fastest compressor is used.
  ZSTD_EXCLUDE_DFAST_BLOCK_COMPRESSOR ZSTD_EXCLUDE_GREEDY_BLOCK_COMPRESSOR ZSTD_EXCLUDE_LAZY_BLOCK_COMPRESSOR
  ZSTD_EXCLUDE_LAZY2_BLOCK_COMPRESSOR ZSTD_EXCLUDE_BTLAZY2_BLOCK_COMPRESSOR ZSTD_EXCLUDE_BTOPT_BLOCK_COMPRESSOR
  ZSTD_EXCLUDE_BTULTRA_BLOCK_COMPRESSOR)
target_include_directories(zstd SYSTEM PUBLIC ${ZSTD_SOURCE})
target_link_libraries(velosplit PRIVATE zstd)

# Not relaxed SIMD, whose results differ between processors. Eigen vectorises only if it also sees an SSE flag.
target_compile_options(velosplit PUBLIC -msimd128 -msse4.2 -mnontrapping-fptoint -fwasm-exceptions)

file(GLOB binding_sources CONFIGURE_DEPENDS *.cpp)
add_executable(core ${binding_sources})
set_target_properties(core PROPERTIES SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
target_link_libraries(core PRIVATE velosplit zstd embind)
# The bindings only copy, and every report carries them.
target_compile_options(core PRIVATE -Os)
target_link_options(core PRIVATE -msimd128 -fwasm-exceptions
  -sENVIRONMENT=worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sEXPORT_EXCEPTION_HANDLING_HELPERS
  --emit-tsd=core.d.ts
  # Otherwise Binaryen folds each VELOSPLIT_KERNEL back into its caller.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20)

add_executable(kernels EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/bench/kernels.cpp)
set_target_properties(kernels PROPERTIES SUFFIX .cjs RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
target_link_libraries(kernels PRIVATE velosplit)
target_link_options(kernels PRIVATE -msimd128 -fwasm-exceptions -sALLOW_MEMORY_GROWTH
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20)
