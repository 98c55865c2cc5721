# What is installed beside the programs, and the .deb and the tarball.

include(CMakePackageConfigHelpers)
set(cmake_folder ${CMAKE_INSTALL_DATADIR}/cmake/clcheck)
write_basic_package_version_file(clcheckConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(EXPORT clcheckTargets NAMESPACE clcheck:: DESTINATION ${cmake_folder})
install(FILES clcheckConfig.cmake clcheckEmbed.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/clcheckConfigVersion.cmake
  DESTINATION ${cmake_folder})
install(FILES clcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES clcheck.bash RENAME clcheck
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES clcheck.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# What is linked in brings its licence along.
find_file(CLCHECK_LLVM_LICENSE NAMES LICENSE.TXT copyright
  PATHS ${LLVM_INCLUDE_DIR}/llvm/Support /usr/share/doc/llvm-22-dev NO_DEFAULT_PATH)
if(CLCHECK_LLVM_LICENSE)
  file(REAL_PATH ${CLCHECK_LLVM_LICENSE} license)
  install(FILES ${license} RENAME LICENSE-LLVM TYPE DOC)
endif()

foreach(package libclc-22 rocm-device-libs spirv-tools)
  find_file(CLCHECK_${package}_LICENSE copyright NO_DEFAULT_PATH
    PATHS ${PROJECT_BINARY_DIR}/libclc/usr/share/doc/${package} /usr/share/doc/${package})
  if(CLCHECK_${package}_LICENSE)
    install(FILES ${CLCHECK_${package}_LICENSE} RENAME LICENSE-${package} TYPE DOC)
  endif()
endforeach()

set(CPACK_GENERATOR TGZ)
find_program(CLCHECK_SHLIBDEPS dpkg-shlibdeps)
if(CLCHECK_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The clcheck authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "offline compiler and static linter for OpenCL kernels")
set(CPACK_PACKAGE_DESCRIPTION "Finds races, divergent barriers and bad indices in OpenCL C, builds each
file on the device, and fails on warnings.")
set(CPACK_PACKAGE_FILE_NAME clcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Both are opened only when needed, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libz3-4, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd")
include(CPack)
