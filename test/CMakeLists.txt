find_package(GTest QUIET)
if(NOT GTest_FOUND)
  clcheck_missing("GoogleTest" libgtest-dev)
endif()
find_program(CLCHECK_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
if(NOT CLCHECK_LIT)
  clcheck_missing("lit and FileCheck" llvm-22-tools)
endif()

add_executable(unit-tests unit/BuildLogTest.cpp unit/DevicesTest.cpp unit/LaunchFactsTest.cpp
               unit/PolicyTest.cpp unit/ReuseTest.cpp unit/SolverTest.cpp)
target_link_libraries(unit-tests PRIVATE clcheck-rules GTest::gtest_main)
target_compile_definitions(unit-tests PRIVATE LOG_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/unit/logs/"
                           RULE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/rules")
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME unit COMMAND unit-tests)

add_library(failing-driver MODULE support/FailingDriver.cpp)
target_link_libraries(failing-driver PRIVATE clcheck::opencl-headers)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${CLCHECK_LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})

# Every build compiles it, so that it keeps up with the code.
add_library(fuzz-entry OBJECT fuzz/Fuzz.cpp)
target_link_libraries(fuzz-entry PUBLIC clcheck-rules)
if(CLCHECK_SANITIZE)
  add_executable(fuzz-parsers)
  target_link_libraries(fuzz-parsers PRIVATE fuzz-entry clcheck-rules)
  target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz-parsers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
