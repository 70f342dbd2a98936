if(LAGLINE_BUILD_COMMAND OR LAGLINE_BUILD_TESTS)
  find_package(CLI11 CONFIG REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
  lagline_program(lagline_command "-O2;-DNDEBUG" ${sources})
  target_link_libraries(lagline_command PRIVATE CLI11::CLI11)
  target_compile_definitions(lagline_command PRIVATE LAGLINE_VERSION="${PROJECT_VERSION}")
  set_target_properties(lagline_command PROPERTIES OUTPUT_NAME lagline UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

  # Every subcommand that runs the engine shares one translation unit, so that the engine is optimised once. The
  # others fill a second core meanwhile.
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP engine)
  set_source_files_properties(cli/diagnose.cpp cli/import.cpp cli/load.cpp PROPERTIES UNITY_GROUP readers)
  set_source_files_properties(cli/main.cpp cli/terminal.cpp PROPERTIES UNITY_GROUP frame)
endif()

if(LAGLINE_BUILD_TESTS)
  file(GLOB examples CONFIGURE_DEPENDS *.cpp)
  foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    lagline_test(example_${name} -O1 ${source})
  endforeach()
endif()
