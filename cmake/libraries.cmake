# lagline::lagline and lagline::io. Both are headers alone, and pass on no compiler flags.

# Adds the header-only target `name`, which is used and exported as lagline::`alias`.
function(lagline_library name alias)
  add_library(${name} INTERFACE)
  add_library(lagline::${alias} ALIAS ${name})
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${alias})
  target_sources(${name} INTERFACE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${ARGN})
endfunction()

file(GLOB_RECURSE core_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
file(GLOB_RECURSE io_headers ${PROJECT_SOURCE_DIR}/include/lagline/io/*.hpp)
file(GLOB io_umbrella ${PROJECT_SOURCE_DIR}/include/lagline/io.hpp)
list(REMOVE_ITEM core_headers ${io_headers} ${io_umbrella})

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(range-v3 CONFIG REQUIRED)
find_package(Threads REQUIRED)

lagline_library(lagline lagline ${core_headers})
target_compile_features(lagline INTERFACE cxx_std_20)
target_link_libraries(lagline INTERFACE Boost::headers Eigen3::Eigen range-v3::range-v3 Threads::Threads)

# A consumer of the core alone need not have these.
set(lagline_io_packages tomlplusplus nlohmann_json fmt date)
foreach(package IN LISTS lagline_io_packages)
  if(LAGLINE_BUILD_COMMAND OR LAGLINE_BUILD_TESTS OR LAGLINE_BUILD_BENCHMARKS)
    find_package(${package} CONFIG REQUIRED)
  else()
    find_package(${package} CONFIG QUIET)
  endif()
  if(NOT ${package}_FOUND)
    message(STATUS "lagline::io is left out, since ${package} was not found")
    return()
  endif()
endforeach()

lagline_library(lagline_io io ${io_headers} ${io_umbrella})
target_link_libraries(lagline_io INTERFACE lagline nlohmann_json::nlohmann_json fmt::fmt-header-only date::date)
# Only the headers of toml++ are taken: Debian's target would link a shared library.
get_target_property(toml_headers tomlplusplus::tomlplusplus INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(lagline_io SYSTEM INTERFACE "$<BUILD_INTERFACE:${toml_headers}>")
