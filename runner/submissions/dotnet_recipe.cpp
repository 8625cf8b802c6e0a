#include <algorithm>

#include "runner/base/strings.hpp"
#include "runner/bots/build_hooks.hpp"
#include "runner/submissions/recipe.hpp"

namespace snakeladder {
namespace {

std::vector<std::string> files_called(const Project& project, std::string_view name) {
  std::vector<std::string> files = project.files();
  std::erase_if(files,
                [&](const fs::path& file) { return folded(file.filename().native()) != name; });
  return files;
}

}  // namespace

Recipe dotnet_recipe(const Project& project, const std::string& project_file) {
  std::vector<std::string> steps;
  // Such a file insists on the SDK that the author had.
  if (const std::vector<std::string> pins = files_called(project, "global.json"); !pins.empty()) {
    steps.push_back("rm " + as_arguments(pins));
  }
  // A native launcher is written through a shared mapping, which the sandbox refuses.
  std::string options = fmt::format(
      "-p:UseAppHost=false -p:NuGetAudit=false -p:TargetFrameworks= "
      "-p:BeforeTargetFrameworkInferenceTargets=\"${}\"",
      dotnet_hook_variable);
  // Unless the project names a source, NuGet would keep trying the network for a missing package.
  if (files_called(project, "nuget.config").empty()) {
    options += " --source \"$TMPDIR\"";
  }
  const std::string out = project.name_for_output("out");
  steps.push_back(
      fmt::format("dotnet build -c Release -o {} {} {}", out, options, as_argument(project_file)));
  // MSBuild names the program, and says which it is by a file of settings beside it.
  steps.push_back("cd " + out);
  steps.emplace_back(
      "for made in *.runtimeconfig.json; do cp \"$made\" bot.run.runtimeconfig.json && "
      "cp \"${made%.runtimeconfig.json}.dll\" bot.run.dll; done");
  return {fmt::format("dotnet {}/bot.run.dll", out), joined(steps, " && ")};
}

}  // namespace snakeladder
