# Each way of getting lagline, tried from outside the checkout. They are slow, so tests/run leaves them to .ci/run.
foreach(way IN ITEMS archive debian subdirectory fetch)
  add_test(NAME package_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${PROJECT_BINARY_DIR})
  set_tests_properties(package_${way} PROPERTIES LABELS package RESOURCE_LOCK install_manifest
                                                 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()
