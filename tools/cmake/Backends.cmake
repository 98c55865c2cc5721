# Finds what the offline compiler needs, and defines clcheck::backends,
# CLCHECK_CLANG, CLCHECK_LIBCLC_DIR, CLCHECK_ROCM_DIR and CLCHECK_LEFT_OUT_SYMBOLS.

find_program(CLCHECK_CLANG clang PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(NOT CLCHECK_CLANG)
  clcheck_missing("Clang 22" clang-22)
endif()

function(clcheck_find_libclc)
  foreach(folder ${PROJECT_BINARY_DIR}/libclc/usr/lib/clc ${LLVM_INSTALL_PREFIX}/share/clc
      /usr/lib/clc /usr/lib64/clc /usr/share/clc)
    set(producer "")
    if(EXISTS ${folder}/nvptx64--.bc)
      file(STRINGS ${folder}/nvptx64--.bc producer LIMIT_COUNT 1 REGEX "clang version 22\\.")
    endif()
    if(producer)
      set(CLCHECK_LIBCLC_DIR ${folder} CACHE PATH "The folder of libclc 22's bitcode" FORCE)
      return()
    endif()
  endforeach()
endfunction()

if(NOT CLCHECK_LIBCLC_DIR)
  clcheck_find_libclc()
endif()
# Debian's libclc-22 conflicts with the libclc of Mesa's OpenCL driver, and
# installing it would remove that driver. So it is only unpacked.
find_program(CLCHECK_APT_GET apt-get)
if(NOT CLCHECK_LIBCLC_DIR AND CLCHECK_APT_GET)
  message(STATUS "Unpacking libclc-22 into the build folder")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libclc)
  execute_process(COMMAND sh -c
    "apt-get -qq -o APT::Sandbox::User=root download libclc-22 && dpkg-deb -x libclc-22_*.deb . && rm libclc-22_*.deb"
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/libclc)
  clcheck_find_libclc()
endif()
if(NOT CLCHECK_LIBCLC_DIR)
  message(FATAL_ERROR "clcheck needs libclc 22, which was not found. On Debian, run "
    "'apt-get update'; elsewhere, set CLCHECK_LIBCLC_DIR to the folder of its bitcode.")
endif()

find_path(CLCHECK_ROCM_DIR ockl.bc DOC "The folder of AMD's device libraries"
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib /opt/rocm
  PATH_SUFFIXES amdgcn/bitcode)
if(NOT CLCHECK_ROCM_DIR)
  clcheck_missing("AMD's device libraries" rocm-device-libs)
endif()

find_library(CLCHECK_SPIRV_TOOLS NAMES libSPIRV-Tools.a SPIRV-Tools-shared)
if(NOT CLCHECK_SPIRV_TOOLS)
  clcheck_missing("SPIRV-Tools" spirv-tools)
endif()
find_library(CLCHECK_LLD_ELF lldELF PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
find_library(CLCHECK_LLD_COMMON lldCommon PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
if(NOT CLCHECK_LLD_ELF OR NOT CLCHECK_LLD_COMMON)
  clcheck_missing("lld 22's libraries" liblld-22-dev)
endif()

set(backend_libraries LLVM)
if(llvm_archives)
  llvm_map_components_to_libnames(backend_libraries AMDGPUAsmParser AMDGPUCodeGen
    NVPTXCodeGen SPIRVCodeGen Linker Passes DebugInfoDWARF Option)
  # The CMake targets of these two would ask for Polly.
  file(GLOB link_time_archives ${LLVM_LIBRARY_DIR}/libLLVMDTLTO.a ${LLVM_LIBRARY_DIR}/libLLVMLTO.a
    ${LLVM_LIBRARY_DIR}/libLLVMPlugins.a)
  list(PREPEND backend_libraries ${link_time_archives})
  # lld registers every back end, which would double the program's size.
  set(CLCHECK_LEFT_OUT_SYMBOLS _Z18getPollyPluginInfov)
  foreach(name IN LISTS LLVM_TARGETS_TO_BUILD)
    if(NOT name MATCHES "^(AMDGPU|NVPTX|SPIRV)$")
      foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
        list(APPEND CLCHECK_LEFT_OUT_SYMBOLS LLVMInitialize${name}${part})
      endforeach()
    endif()
  endforeach()
endif()
add_library(clcheck::backends INTERFACE IMPORTED)
target_link_libraries(clcheck::backends INTERFACE
  ${CLCHECK_LLD_ELF} ${CLCHECK_LLD_COMMON} ${backend_libraries} ${CLCHECK_SPIRV_TOOLS})
