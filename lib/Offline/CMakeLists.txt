clcheck_library(clcheck-offline "${ir_headers}" *.cpp)
target_link_libraries(clcheck-offline PUBLIC clcheck-base PRIVATE clcheck::backends)

set(bitcode ${CLCHECK_LIBCLC_DIR}/amdgcn-amd-amdhsa.bc ${CLCHECK_LIBCLC_DIR}/nvptx64--.bc
  ${CLCHECK_ROCM_DIR}/opencl.bc ${CLCHECK_ROCM_DIR}/ockl.bc ${CLCHECK_ROCM_DIR}/ocml.bc)
file(GLOB own_builtins Builtins/*)
foreach(triple amdgcn-amd-amdhsa nvptx64-nvidia-nvcl spirv64)
  add_custom_command(OUTPUT ${triple}.bc
    COMMAND ${CLCHECK_CLANG} -cc1 -triple ${triple} -emit-llvm-bc -O2 -disable-llvm-passes
      -disable-lifetime-markers -cl-ext=+cl_khr_3d_image_writes
      -mcode-object-version=none -Wall -Werror -isystem ${CLCHECK_CLANG_RESOURCE_INCLUDE_DIR}
      -include opencl-c-base.h ${CMAKE_CURRENT_SOURCE_DIR}/Builtins/Builtins.cl -o ${triple}.bc
    DEPENDS ${own_builtins} VERBATIM)
  list(APPEND bitcode ${CMAKE_CURRENT_BINARY_DIR}/${triple}.bc)
endforeach()
set_source_files_properties(Bitcode.cpp PROPERTIES
  OBJECT_DEPENDS "${bitcode}" SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "CLCHECK_LIBCLC=\"${CLCHECK_LIBCLC_DIR}\";CLCHECK_ROCM=\"${CLCHECK_ROCM_DIR}\";CLCHECK_BUILTINS=\"${CMAKE_CURRENT_BINARY_DIR}\"")
