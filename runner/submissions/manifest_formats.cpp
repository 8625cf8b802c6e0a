#include "runner/submissions/manifest_formats.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "runner/base/strings.hpp"

namespace snakeladder {

toml::table toml_in(const Project& project, const std::string& file) {
  // The parser recurses for each level of a dotted key.
  for (const std::string_view line : split(project.text(file), '\n')) {
    if (std::ranges::count(line, '.') > 200) {
      throw NotUnderstood(fmt::format("its {} has a line that is too involved", file));
    }
  }
  try {
    return toml::parse(project.text(file));
  } catch (const toml::parse_error& error) {
    throw NotUnderstood(
        fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

nlohmann::json json_in(const Project& project, const std::string& file) {
  nlohmann::json json = nlohmann::json::parse(project.text(file), nullptr, false);
  if (!json.is_object()) {
    throw NotUnderstood(fmt::format("its {} is not a JSON object", file));
  }
  return json;
}

std::vector<std::string> texts_in_xml(const Project& project, const std::string& file,
                                      const char* xpath) {
  pugi::xml_document document;
  document.load_string(project.text(file).c_str());
  std::vector<std::string> texts;
  for (const pugi::xpath_node& found : document.select_nodes(xpath)) {
    texts.emplace_back(trimmed(found.attribute().empty() ? found.node().child_value()
                                                         : found.attribute().value()));
  }
  return texts;
}

}  // namespace snakeladder
