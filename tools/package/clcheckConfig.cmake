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

# Adds the step that makes one product of the caller's current file, once that
# has passed, and appends it to the caller's list of products.
function(_clcheck_add_product kind)
  cmake_path(GET source STEM LAST_ONLY stem)
  set(how "--target=${kind}")
  set(is_source FALSE)
  if(kind STREQUAL "source")
    cmake_path(GET source FILENAME file)
    set(how --emit=source --no-build)
    set(is_source TRUE)
  elseif(kind STREQUAL "spirv64")
    set(file "${stem}.spv")
  elseif(kind MATCHES "^sm_")
    set(file "${stem}.${kind}.ptx")
  elseif(kind MATCHES "^gfx")
    set(file "${stem}.${kind}.hsaco")
  elseif(kind STREQUAL "device")
    set(file "${stem}.bin")
    if(DEFINED arg_DEVICE)
      list(APPEND how "--device=${arg_DEVICE}")
    endif()
  elseif(kind MATCHES "^(bdw|skl|kbl|cfl|apl|bxt|glk|whl|aml|cml|icllp|lkf|ehl|jsl|tgllp|rkl)$"
      OR kind MATCHES "^(adl-.|rpl-.|dg[12]|acm-g1.|mtl|arl|pvc|lnl|bmg|ptl)$")
    set(file "${stem}.${kind}.zebin")
  else()
    message(FATAL_ERROR "clcheck_add_kernels: '${kind}' in TARGETS is not spirv64, sm_NN, gfxNNNN, an Intel GPU or device")
  endif()
  set(product "${product_folder}/${file}")
  if(product IN_LIST products)
    message(FATAL_ERROR "clcheck_add_kernels: ${file} would be written twice; "
      "give files of one name a call each")
  endif()
  add_custom_command(OUTPUT "${product}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${product_folder}"
    COMMAND clcheck::clcheck compile ${how} ${arg_OPTIONS} -p "${folder}"
      "--depfile=${product}.d" "${source}" -o "${product}"
    DEPENDS "${folder}/passed" DEPFILE "${product}.d"
    COMMENT "Compiling OpenCL file ${name} to ${file}"
    VERBATIM)
  list(APPEND products "${product}")
  if(arg_EMBED)
    string(MAKE_C_IDENTIFIER "${file}" identifier)
    if(identifier IN_LIST identifiers)
      message(FATAL_ERROR "clcheck_add_kernels: two files would be embedded as ${identifier}; "
        "rename one")
    endif()
    set(identifiers ${identifiers} ${identifier} PARENT_SCOPE)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/clcheckEmbed.cmake")
    add_custom_command(OUTPUT "${product}.h"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${product}" -DIS_SOURCE=${is_source} -P "${script}"
      DEPENDS "${product}" "${script}"
      VERBATIM)
    list(APPEND products "${product}.h")
  endif()
  set(products "${products}" PARENT_SCOPE)
endfunction()

function(clcheck_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_BUILD;EMBED" DEVICE
    "SOURCES;OPTIONS;INCLUDE_DIRECTORIES;DEFINITIONS;TARGETS")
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

  string(REPLACE "," ";" arg_TARGETS "${arg_TARGETS}")
  if(arg_EMBED AND "${arg_TARGETS}" STREQUAL "")
    set(arg_TARGETS source)
  endif()
  set(product_folder "${CMAKE_CURRENT_BINARY_DIR}/clcheck/${target}")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    string(APPEND product_folder "/$<CONFIG>")
  endif()

  set(stamps)
  set(products)
  set(identifiers)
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
    foreach(kind IN LISTS arg_TARGETS)
      _clcheck_add_product(${kind})
    endforeach()
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${stamps} ${products})
  if(arg_EMBED)
    add_library(${target}-headers INTERFACE)
    target_include_directories(${target}-headers INTERFACE "$<BUILD_INTERFACE:${product_folder}>")
    add_dependencies(${target}-headers ${target})
  endif()

  get_property(is_scheduled GLOBAL PROPERTY CLCHECK_WRITES_COMPILE_COMMANDS)
  if(NOT is_scheduled)
    set_property(GLOBAL PROPERTY CLCHECK_WRITES_COMPILE_COMMANDS TRUE)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _clcheck_write_compile_commands)
  endif()
endfunction()

cmake_policy(POP)
