if(LAGLINE_BUILD_COMMAND OR LAGLINE_BUILD_TESTS)
  # Optimising everything would take minutes. So the library's heavy calls are optimised once, in cli/optimised/, and
  # the subcommands, which parse and print, are not. Both hold copies of the same inline functions, and a linker keeps
  # the first that it meets.
  find_package(CLI11 CONFIG REQUIRED)
  file(GLOB subcommands CONFIGURE_DEPENDS cli/*.cpp)
  add_library(command_plain OBJECT ${subcommands})
  lagline_own_code(command_plain -O0)
  target_link_libraries(command_plain PRIVATE CLI11::CLI11)
  set_target_properties(command_plain PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(cli/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                      COMPILE_DEFINITIONS LAGLINE_VERSION="${PROJECT_VERSION}")

  # Declared second, so that Ninja starts on the subcommands, which take longest.
  file(GLOB heavy_calls CONFIGURE_DEPENDS cli/optimised/*.cpp)
  add_library(command_optimised OBJECT ${heavy_calls})
  lagline_own_code(command_optimised "-O2;-DNDEBUG")

  lagline_program(lagline_command -O0 $<TARGET_OBJECTS:command_optimised> $<TARGET_OBJECTS:command_plain>)
  set_target_properties(lagline_command PROPERTIES OUTPUT_NAME lagline)
endif()

if(LAGLINE_BUILD_TESTS)
  file(GLOB examples CONFIGURE_DEPENDS *.cpp)
  foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    lagline_test(example_${name} -O0 ${source})
  endforeach()
endif()
