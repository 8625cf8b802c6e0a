find_package(SQLite3 3.35 REQUIRED)
find_package(Threads REQUIRED)

# These headers hold what a match produces and a database stores, so they lie below both.
add_library(values INTERFACE)
target_link_libraries(values INTERFACE engine)
share_headers(values runner/values INTERFACE)

add_folder(storage PUBLIC values Threads::Threads PRIVATE SQLite::SQLite3)
