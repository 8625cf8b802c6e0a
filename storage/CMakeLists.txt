find_package(SQLite3 3.35 REQUIRED)
find_package(Threads REQUIRED)

add_library(storage STATIC
  catalog.cpp database.cpp database_file.cpp inserter.cpp queries.cpp row_sorter.cpp schema.cpp
  sqlite.cpp writer.cpp)
target_link_libraries(storage PUBLIC fmt::fmt Threads::Threads PRIVATE SQLite::SQLite3)
