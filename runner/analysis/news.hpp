#pragma once

#include "runner/base/table.hpp"
#include "storage/database.hpp"

namespace snakeladder {

// A stored event, with its bot as that is known now.
struct News : BotEvent {
  BotId bot{};
  std::string bot_name;

  // This is an object with the columns of the view `events`.
  std::string as_json() const;
  // This is one line, with the local time.
  std::string in_words() const;
};

// Gives the events after that time, oldest first.
std::vector<News> news_since(const Database& database, std::int64_t since_ms);

// Shortens the cause of a failed build to one line, without the path of its log.
std::string gist_of_failure(std::string_view cause);

// Says in one line that a bot's latest files cannot play. `listed` is what stands for it instead.
std::string describe_failure(const Entrant& listed, std::string_view cause);

constexpr std::string_view reason_for_bench = "it kept forfeiting its matches";

}  // namespace snakeladder
