#include "runner/web/answer_json.hpp"

#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

std::string table_of_texts_json(const NamedTable& named) {
  const std::vector<Column>& columns = named.table.columns;
  const auto name_json = [](const Column& column) { return json_string(column.name); };
  const auto row_json = [&](const Row& row) {
    return json_array(row, [&](const Value& value) {
      return json_string(text_for_people(columns[&value - row.data()], value));
    });
  };
  return json_fields({{"title", json_string(named.caption)},
                      {"note", json_string(named.note)},
                      {"columns", json_array(columns, name_json)},
                      {"rows", json_array(named.table.rows, row_json)}});
}

}  // namespace

std::string answer_json(const std::optional<Answer>& answer) {
  if (!answer) {
    return "null";
  }
  std::vector<std::string> roles;
  for (const auto& [bot, role] : answer->roles) {
    roles.push_back(json_string(bot) + ':' + json_string(role));
  }
  return json_fields({{"kind", json_string(answer->kind)},
                      {"lines", json_array(answer->lines, json_string)},
                      {"tables", json_array(answer->tables, table_of_texts_json)},
                      {"roles", '{' + joined(roles, ",") + '}'},
                      {"matches", std::to_string(answer->matches)}});
}

}  // namespace snakeladder
