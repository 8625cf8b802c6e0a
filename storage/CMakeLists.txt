find_package(SQLite3 3.35 REQUIRED)
find_package(Threads REQUIRED)

add_folder(storage PUBLIC engine Threads::Threads PRIVATE SQLite::SQLite3)
