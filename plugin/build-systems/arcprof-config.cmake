# arcprof for CMake 3.13 or later.
#
#   find_package(arcprof)
#   arcprof_optimize(TARGET [PROFILE DB])
#
# DB is relative to the top of the project's sources, and is arcprof.profdb by default.

cmake_policy(VERSION 3.13)
set(ARCPROF_MODE use CACHE STRING "The kind of build: use, generate, refine or off")
set_property(CACHE ARCPROF_MODE PROPERTY STRINGS use generate refine off)
set(ARCPROF_DB "" CACHE PATH "A profile to take the place of the project's")
option(ARCPROF_REQUIRED "Fail if the profile cannot be used" OFF)
get_filename_component(arcprof_tool "${CMAKE_CURRENT_LIST_DIR}/../../../bin/arcprof" ABSOLUTE)
set(ARCPROF_EXECUTABLE "${arcprof_tool}" CACHE INTERNAL "")

function(arcprof_say_once kind text)
  get_property(said GLOBAL PROPERTY arcprof_said)
  string(MD5 key "${text}")
  if(text AND NOT key IN_LIST said)
    set_property(GLOBAL APPEND PROPERTY arcprof_said ${key})
    message(${kind} "${text}")
  endif()
endfunction()

# Sets RESULT to the flags, which are none if the build is to go without the profile.
function(arcprof_ask result language db stage)
  if(NOT ARCPROF_REQUIRED)
    set(optional --optional)
  endif()
  # With CC="ccache gcc", this has "gcc".
  string(REGEX REPLACE "^ *(.+)" " \\1" launched "${CMAKE_${language}_COMPILER_ARG1}")
  execute_process(
    COMMAND "${ARCPROF_EXECUTABLE}" flags "${ARCPROF_MODE}" "${db}" ${stage} ${optional} --lines
      --or-into "${CMAKE_BINARY_DIR}/arcprof-counts"
      --cc "'${CMAKE_${language}_COMPILER}'${launched}"
    OUTPUT_VARIABLE flags ERROR_VARIABLE complaint RESULT_VARIABLE status
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${complaint}")
  endif()
  arcprof_say_once(STATUS "${complaint}")
  string(REPLACE ">" "$<ANGLE-R>" flags "${flags}")
  string(REPLACE "\n" ";" flags "${flags}")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(arcprof_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" PROFILE "")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "arcprof_optimize takes one target, and PROFILE; not ${given_UNPARSED_ARGUMENTS}")
  endif()
  set(db arcprof.profdb)
  if(ARCPROF_DB)
    set(db "${ARCPROF_DB}")
  elseif(DEFINED given_PROFILE)
    set(db "${given_PROFILE}")
  endif()
  get_filename_component(db "${db}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
  if(NOT ARCPROF_MODE)
    return()
  endif()

  # Assemblers and other compilers get no flags.  GCC lists the profile among each object's inputs,
  # so a new one rebuilds them.
  set(compile_flags)
  foreach(language C CXX Fortran)
    if(NOT CMAKE_${language}_COMPILER_LOADED OR
       (language STREQUAL "Fortran" AND compile_flags AND NOT CMAKE_Fortran_COMPILER_ID STREQUAL "GNU"))
      continue()
    endif()
    arcprof_ask(flags ${language} "${db}" --cflags)
    if(NOT flags)
      # So that the first profile is taken up.
      file(GLOB ignored CONFIGURE_DEPENDS "${db}")
      return()
    endif()
    foreach(flag IN LISTS flags)
      list(APPEND compile_flags "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
    endforeach()
    set(linker ${language})
  endforeach()
  arcprof_ask(link_flags ${linker} "${db}" --ldflags)
  target_compile_options(${target} PRIVATE ${compile_flags})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${link_flags}>")
  else()
    target_link_options(${target} PRIVATE ${link_flags})
  endif()
endfunction()
