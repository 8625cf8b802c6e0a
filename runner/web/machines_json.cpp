#include "runner/web/machines_json.hpp"

#include <array>

#include "runner/base/strings.hpp"
#include "runner/web/table_json.hpp"

namespace snakeladder {
namespace {

// Turns lab/alice@lab1 into lab/lab1, and alice@lab1 into lab1.
std::string without_login(std::string name) {
  if (const std::size_t at = name.rfind('@'); at != std::string::npos) {
    const std::size_t slash = name.find('/');
    const std::size_t login = slash < at ? slash + 1 : 0;
    name.erase(login, at + 1 - login);
  }
  return name;
}

// Any part of a cause may quote a path or another machine's stderr. So a public page shows none of
// its text, but only one of these fixed sentences. A cause that is worded otherwise stays hidden.
std::string_view kind_of_cause(std::string_view cause) {
  struct Kind {
    std::string_view phrase;
    std::string_view shown;
  };
  constexpr std::array<Kind, 13> kinds{
      {{"cannot play there", "a bot cannot be built or started there"},
       {"plays here, but there", "a bot that plays elsewhere fails there"},
       {"forfeited by", "its forfeits are unlike the other machines'"},
       {"too slow for a fair clock", "it is too slow for a fair clock"},
       {"A login script", "something there, such as a login script, prints text"},
       {"and this is release", "it has another release"},
       {"could be started there", "no worker could be started there"},
       {"has been silent", "it has fallen silent"},
       {"has finished no build", "its worker is stuck"},
       {"its worker ended", "its worker ended"},
       {"its launcher ended", "it cannot be reached"},
       {"the runner was killed", "the runner was killed, or failed"},
       {"cannot be confined", "it cannot confine bots"}}};
  const std::string_view first_line = cause.substr(0, cause.find('\n'));
  for (const Kind& kind : kinds) {
    if (mentions(first_line, {kind.phrase})) {
      return kind.shown;
    }
  }
  return "its cause is not public";
}

}  // namespace

std::string machines_json(Table machines, bool is_public) {
  if (!is_public) {
    return rows_json(machines);
  }
  for (Row& row : machines.rows) {
    for (const char* column : {"machine", "host"}) {
      if (auto* name = std::get_if<std::string>(&row[column_named(machines, column)])) {
        *name = without_login(*name);
      }
    }
    if (auto* cause = std::get_if<std::string>(&row[column_named(machines, "detail")])) {
      *cause = kind_of_cause(*cause);
    }
  }
  return rows_json(machines);
}

}  // namespace snakeladder
