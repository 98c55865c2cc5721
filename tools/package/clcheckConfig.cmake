# find_package(clcheck) provides the target clcheck::clcheck and the function
# clcheck_add_kernels, which docs/cmake.md describes.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(clcheck_FOUND FALSE)
  set(clcheck_NOT_FOUND_MESSAGE "clcheck needs CMake 3.21 or later")
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/clcheckTargets.cmake")

function(_clcheck_json_escape variable)
  string(REPLACE "\\" "\\\\" text "${${variable}}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "\n" "\\n" text "${text}")
  string(REPLACE "\t" "\\t" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Appends each item of a list to a JSON array's text, behind a prefix. A
# generator expression may stand for any number of items.
function(_clcheck_append_arguments variable prefix list)
  foreach(item IN LISTS ${list})
    if(prefix STREQUAL "-D")
      string(REGEX REPLACE "^-D" "" item "${item}")
    endif()
    _clcheck_json_escape(item)
    if(item MATCHES "\\$<")
      string(APPEND ${variable}
        "$<$<NOT:$<STREQUAL:${item},>>:$<COMMA> \"${prefix}$<JOIN:${item},\"$<COMMA> \"${prefix}>\">")
    elseif(NOT item STREQUAL "")
      string(APPEND ${variable} ", \"${prefix}${item}\"")
    endif()
  endforeach()
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

# For clcheck and editors, which look in build/clcheck.
function(_clcheck_write_compile_commands)
  get_property(entries GLOBAL PROPERTY CLCHECK_COMPILE_COMMANDS)
  string(REGEX REPLACE ",\n$" "\n" entries "${entries}")
  set(condition 1)
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    list(GET CMAKE_CONFIGURATION_TYPES 0 first)
    set(condition "$<CONFIG:${first}>")
  endif()
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/clcheck/compile_commands.json"
    CONTENT "[\n${entries}]\n" CONDITION "${condition}")
endfunction()

function(clcheck_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_BUILD DEVICE
    "SOURCES;OPTIONS;INCLUDE_DIRECTORIES;DEFINITIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "clcheck_add_kernels: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif("${arg_SOURCES}" STREQUAL "")
    message(FATAL_ERROR "clcheck_add_kernels: SOURCES is missing or empty")
  endif()

  set(flags)
  if(arg_NO_BUILD)
    list(APPEND flags --no-build)
  elseif(DEFINED arg_DEVICE)
    list(APPEND flags "--device=${arg_DEVICE}")
  endif()
  # OPTIONS holds clcheck's own flags as well as those for the compiler.
  set(options "${arg_OPTIONS}")
  list(FILTER options EXCLUDE REGEX "^--")
  list(FILTER arg_OPTIONS INCLUDE REGEX "^--")
  list(APPEND flags ${arg_OPTIONS})
  set(arguments "\"clang\"")
  _clcheck_append_arguments(arguments -D arg_DEFINITIONS)
  _clcheck_append_arguments(arguments -I arg_INCLUDE_DIRECTORIES)
  _clcheck_append_arguments(arguments "" options)
  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  _clcheck_json_escape(directory)

  set(stamps)
  foreach(name IN LISTS arg_SOURCES)
    # A relative name that is not among the sources may be generated.
    set(base "${CMAKE_CURRENT_SOURCE_DIR}")
    get_source_file_property(is_generated "${CMAKE_CURRENT_BINARY_DIR}/${name}" GENERATED)
    if(is_generated OR (NOT EXISTS "${base}/${name}" AND EXISTS "${CMAKE_CURRENT_BINARY_DIR}/${name}"))
      set(base "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${base}" NORMALIZE OUTPUT_VARIABLE source)
    string(MD5 id "${source}")
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.clcheck/${id}$<CONFIG>")
    if("${folder}/passed" IN_LIST stamps)
      continue()
    endif()
    list(APPEND stamps "${folder}/passed")

    # Each file has a database of its own, so that only its own options redo it.
    set(language cl)
    if(source MATCHES "\\.clcpp$")
      set(language clcpp)
    endif()
    set(file "${source}")
    _clcheck_json_escape(file)
    set(entry "{\"directory\": \"${directory}\", \"file\": \"${file}\", \"arguments\": [${arguments}, \"-x\", \"${language}\", \"${file}\"]}")
    file(GENERATE OUTPUT "${folder}/compile_commands.json" CONTENT "[${entry}]\n")
    set_property(GLOBAL APPEND_STRING PROPERTY CLCHECK_COMPILE_COMMANDS "${entry},\n")
    # A depfile cannot name a configuration that is yet to be written.
    set(configurations)
    cmake_path(GET source PARENT_PATH above)
    cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${above}" is_inside)
    if(NOT is_inside)
      set(above "${CMAKE_CURRENT_SOURCE_DIR}")
    endif()
    while(TRUE)
      file(GLOB found CONFIGURE_DEPENDS "${above}/.clcheck.yaml")
      list(APPEND configurations ${found})
      cmake_path(GET above PARENT_PATH parent)
      cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${parent}" is_inside)
      if(NOT is_inside OR parent STREQUAL above)
        break()
      endif()
      set(above "${parent}")
    endwhile()

    add_custom_command(OUTPUT "${folder}/passed"
      COMMAND "${CMAKE_COMMAND}" -E rm -f "${folder}/passed"
      COMMAND clcheck::clcheck ${flags} -p "${folder}" "--depfile=${folder}/passed.d" "${source}"
      COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/passed"
      DEPENDS "${source}" "${folder}/compile_commands.json" "$<TARGET_FILE:clcheck::clcheck>"
        ${configurations}
      DEPFILE "${folder}/passed.d"
      COMMENT "Checking OpenCL file ${name}"
      VERBATIM)
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${stamps})

  get_property(is_scheduled GLOBAL PROPERTY CLCHECK_WRITES_COMPILE_COMMANDS)
  if(NOT is_scheduled)
    set_property(GLOBAL PROPERTY CLCHECK_WRITES_COMPILE_COMMANDS TRUE)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _clcheck_write_compile_commands)
  endif()
endfunction()

cmake_policy(POP)
