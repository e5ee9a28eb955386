# cmake -B out -DARCPROF_MODE=generate && cmake --build out && out/topwords *.c
# cmake -B out -DARCPROF_MODE=use && cmake --build out
cmake_minimum_required(VERSION 3.13)
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(topwords C)

add_library(table STATIC table.c)
add_executable(topwords main.c)
target_link_libraries(topwords table)

find_package(arcprof QUIET)
if(arcprof_FOUND)
  arcprof_optimize(table PROFILE topwords.profdb)
  arcprof_optimize(topwords PROFILE topwords.profdb)
elseif(ARCPROF_REQUIRED)
  message(FATAL_ERROR "arcprof is not installed")
else()
  message(STATUS "arcprof is not installed, so the profile is not used")
endif()
