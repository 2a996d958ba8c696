# seize_version_definitions(RESULT) lists what `seize --version` reports, as compile definitions.
function(seize_version_definitions result)
  set(definitions SEIZE_VERSION="${PROJECT_VERSION}")
  if(SEIZE_MPI AND MPI_CXX_FOUND)
    list(APPEND definitions SEIZE_MPI_VERSION="${MPI_CXX_VERSION}")
  endif()

  # Without a .git of our own, git would describe whatever repository lies above.
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
    execute_process(
      COMMAND git rev-parse --absolute-git-dir --short=12 HEAD
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      OUTPUT_VARIABLE lines
      ERROR_QUIET)
    if(lines MATCHES "^([^\n]+)\n([0-9a-f]+)\n$")
      list(APPEND definitions SEIZE_COMMIT="${CMAKE_MATCH_2}")
      # Git adds to this log whenever HEAD moves.
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_MATCH_1}/logs/HEAD)
    endif()
  endif()
  set(${result} ${definitions} PARENT_SCOPE)
endfunction()
