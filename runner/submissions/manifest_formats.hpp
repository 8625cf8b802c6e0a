#pragma once

#include <toml++/toml.h>

#include <nlohmann/json.hpp>

#include "runner/submissions/project.hpp"

namespace snakeladder {

// These two read a manifest of the project, and throw NotUnderstood if it is malformed.
toml::table toml_in(const Project& project, const std::string& file);
nlohmann::json json_in(const Project& project, const std::string& file);

// Returns the text of each element or attribute that the XPath selects. These files are only
// searched for hints, so one with a fault is read as far as it is sound.
std::vector<std::string> texts_in_xml(const Project& project, const std::string& file,
                                      const char* xpath);

}  // namespace snakeladder
