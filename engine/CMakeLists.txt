add_library(engine STATIC
  apples.cpp board_parser.cpp flood.cpp frame.cpp game.cpp picture.cpp position.cpp replay.cpp
  score.cpp snake.cpp tick.cpp waves.cpp
  bots/bot.cpp bots/chaser_bot.cpp bots/flood_bot.cpp bots/senses.cpp)
target_link_libraries(engine PUBLIC fmt::fmt)
