# arcprof for CMake 3.13 or later.
#
#   find_package(arcprof REQUIRED)
#   arcprof_optimize(TARGET [PROFILE DB])
#
# DB is relative to the top of the project's sources, and is arcprof.profdb by default.

set(ARCPROF_MODE use CACHE STRING "The kind of build: use, generate, refine or off")
set_property(CACHE ARCPROF_MODE PROPERTY STRINGS use generate refine off)
set(ARCPROF_DB "" CACHE PATH "A profile to take the place of the project's")
get_filename_component(arcprof_tool "${CMAKE_CURRENT_LIST_DIR}/../../../bin/arcprof" ABSOLUTE)
set(ARCPROF_EXECUTABLE "${arcprof_tool}" CACHE INTERNAL "")

function(arcprof_ask result db stage)
  set(compiler "${CMAKE_C_COMPILER}")
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(compiler "${CMAKE_CXX_COMPILER}")
  endif()
  execute_process(
    COMMAND "${ARCPROF_EXECUTABLE}" flags "${ARCPROF_MODE}" "${db}" ${stage} --lines --cc "'${compiler}'"
    OUTPUT_VARIABLE flags ERROR_VARIABLE complaint RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${complaint}")
  endif()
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
  elseif(ARCPROF_MODE STREQUAL "use" AND NOT EXISTS "${db}")
    message(WARNING "There is no profile ${db} yet; train a build made with -DARCPROF_MODE=generate")
    return()
  endif()

  # The compiler lists the profile among each object's inputs, so a new one rebuilds them.
  arcprof_ask(compile_flags "${db}" --cflags)
  arcprof_ask(link_flags "${db}" --ldflags)
  target_compile_options(${target} PRIVATE ${compile_flags})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${link_flags}>")
  else()
    target_link_options(${target} PRIVATE ${link_flags})
  endif()
endfunction()
