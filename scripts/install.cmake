# This file says what `cmake --install` installs. scripts/package.sh makes a Debian package of the same.
include(GNUInstallDirs)

set(manual ${PROJECT_BINARY_DIR}/snakeladder.1.gz)
set(completion ${PROJECT_BINARY_DIR}/snakeladder.bash)
add_custom_command(OUTPUT ${manual} ${completion} DEPENDS snakeladder VERBATIM
  COMMAND snakeladder generate man > snakeladder.1
  COMMAND gzip -9nf snakeladder.1
  COMMAND snakeladder generate bash > snakeladder.bash)
add_custom_target(manual ALL DEPENDS ${manual} ${completion})

install(TARGETS snakeladder)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} RENAME snakeladder
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs configs TYPE DOC PATTERN .snakeladder EXCLUDE PATTERN "*.db" EXCLUDE
  PATTERN __pycache__ EXCLUDE PATTERN "*.npz" EXCLUDE)
install(FILES scripts/copyright TYPE DOC)
install(FILES ${CHART_JS_LICENCE} RENAME copyright.chart.js TYPE DOC)

if(SNAKELADDER_PYTHON)
  # Debian's Python looks in one folder under /usr, and in another under /usr/local. The prefix is
  # known only while installing.
  install(CODE "
    set(python_folder lib/python${python_version}/dist-packages)
    if(CMAKE_INSTALL_PREFIX MATCHES /usr$)
      set(python_folder lib/python3/dist-packages)
    endif()")
  install(TARGETS python_module DESTINATION "\${python_folder}/snakeladder")
  install(DIRECTORY runner/python/snakeladder DESTINATION "\${python_folder}" PATTERN __pycache__ EXCLUDE)
  # The module works with one version of Python.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "python3 (>= ${python_version}~), python3 (<< ${python_version}.999), python3-numpy")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "snakeladder maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tournament runner for sandboxed snake bots")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Plays multiplayer snake between programs that talk over standard input and\noutput, stores the results in SQLite, and ranks the programs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "nodejs, g++, git, sqlite3, slurm-client")
set(CPACK_STRIP_FILES ON)
include(CPack)
