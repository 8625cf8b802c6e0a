#include "runner/store/workshop.hpp"

#include <future>

#include "runner/process/cores.hpp"
#include "runner/store/build.hpp"
#include "runner/text/console.hpp"
#include "runner/text/strings.hpp"

namespace snakeladder {
namespace {

Layers layers_for(const Limits& limits, bool runs_processes) {
  if (!runs_processes || !limits.sandbox) {
    return {};
  }
  const Layers layers = enter_sandbox_host();
  if (const std::string why = layers.refusal(); !why.empty()) {
    throw std::runtime_error(fmt::format(
        "{}. If you trust every bot, set `sandbox = false` under [limits] in the config", why));
  }
  if (const auto losses = layers.losses(); !losses.empty()) {
    say("warning: the sandbox is weaker here; `snakeladder doctor` shows what holds\n  {}",
        joined(losses, "\n  "));
  }
  return layers;
}

std::vector<fs::path> secrets_of(const Premises& premises) {
  std::vector<fs::path> secrets = premises.own;
  secrets.insert(secrets.end(), premises.bot_dirs.begin(), premises.bot_dirs.end());
  // A runner that is started in a system folder itself must not lose it.
  if (std::distance(premises.folder.begin(), premises.folder.end()) > 3) {
    secrets.push_back(premises.folder);
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    std::error_code error;
    secrets.push_back(fs::canonical(home, error));
  }
  return secrets;
}

Boundaries boundaries_of(const Premises& premises) {
  Boundaries boundaries{secrets_of(premises), premises.own};
  for (const fs::path& dir : premises.bot_dirs) {
    if (!is_within(premises.folder, dir)) {
      boundaries.foreign.push_back(dir);
    }
  }
  return boundaries;
}

Grants read_grants(const Manifest& manifest, const Premises& premises) {
  Grants grants;
  for (const std::string& typed : manifest.read) {
    std::error_code error;
    if (!fs::exists(premises.folder / typed, error)) {
      throw BrokenBot(fmt::format("the path {} in its read list is missing", typed));
    }
    add_grant(grants, premises.folder / typed, premises.own);
  }
  return grants;
}

fs::path find_executable(const std::string& word, const fs::path& working_folder) {
  std::error_code error;
  if (word == own_program_word) {
    return fs::read_symlink("/proc/self/exe");
  }
  if (word == "cd") {
    throw BrokenBot(
        "a command runs without a shell, so it cannot cd; give the bot a dir in the config");
  }
  if (word.find('/') == std::string::npos) {
    if (const auto program = find_program(word)) {
      return *program;
    }
    const bool is_here = fs::exists(working_folder / word, error);
    throw BrokenBot(fmt::format("its program {} is missing: not found in PATH{}", word,
                                is_here ? fmt::format("; did you mean ./{}?", word) : ""));
  }
  fs::path program = (working_folder / word).lexically_normal();
  if (fs::is_directory(program, error)) {
    throw BrokenBot(
        fmt::format("{} is a folder; a bot needs a command, such as \"python3 bot.py\"", word));
  }
  if (!is_executable_file(program)) {
    throw BrokenBot(fs::exists(program, error)
                        ? fmt::format("its program {} is not executable; try chmod +x",
                                      program.filename().string())
                        : fmt::format("its program {} is missing", word));
  }
  return program;
}

}  // namespace

bool runs_processes(std::span<const BotSpec> specs) {
  return std::ranges::any_of(specs, [](const BotSpec& spec) { return !spec.builtin; });
}

Workshop::Workshop(const Config& config, const fs::path& database, bool runs_processes)
    : limits_(config.match.limits),
      premises_(config, database),
      store_(premises_.own.front()),
      sandbox_(layers_for(limits_, runs_processes), secrets_of(premises_)) {}

Contestant Workshop::prepare(const BotSpec& spec, const Premises& premises) const {
  return prepare_in(store_, spec, premises);
}

Contestant Workshop::prepare_in(const Store& store, const BotSpec& spec,
                                const Premises& premises) const {
  const Manifest frozen =
      store.freeze(spec, premises, [&](const Manifest& manifest, const fs::path& folder) {
        say("building {}", spec.name);
        run_build(sandbox_, {manifest.build, folder / frozen_dir, folder / "build.log",
                             read_grants(manifest, premises), boundaries_of(premises), limits_,
                             cancellation_.get_token()});
      });
  return assemble(spec.name, frozen, store.folder_of(frozen.version()), premises);
}

Contestant Workshop::recall(const std::string& name, const std::string& version) const {
  const auto manifest = store_.find(version);
  if (!manifest) {
    throw BrokenBot(fmt::format("{}@{} is not in the store: {} is missing", name, version,
                                store_.folder_of(version).string()));
  }
  Contestant contestant = assemble(name, *manifest, store_.folder_of(version), premises_);
  if (contestant.version != version) {
    throw BrokenBot(fmt::format("{}@{} is a built-in bot of another release", name, version));
  }
  return contestant;
}

Contestant Workshop::assemble(const std::string& name, const Manifest& manifest,
                              const fs::path& frozen, const Premises& premises) const {
  Contestant contestant{name, manifest.version(), manifest.builtin,
                        {},   manifest.algorithm, manifest.sees_ferret};
  if (manifest.builtin) {
    return contestant;
  }
  Program& program = contestant.program;
  program.working_folder = manifest.has_dir ? frozen / frozen_dir : premises.folder;
  for (const auto& [text, base, path] : manifest.command) {
    const fs::path& root = base == CommandWord::Base::frozen_copy ? frozen : premises.folder;
    program.arguments.push_back(
        base == CommandWord::Base::none ? text : text + (root / path).lexically_normal().string());
  }
  program.executable = find_executable(program.arguments.front(), program.working_folder);
  // Interpreters find their libraries from argument 0.
  program.arguments.front() = program.executable;

  program.grants = read_grants(manifest, premises);
  add_grant(program.grants, frozen / frozen_dir);
  add_grant(program.grants, frozen / frozen_named);
  if (!is_within(program.executable, frozen)) {
    add_grant(program.grants, program.executable);
  }
  grant_toolchain(program, boundaries_of(premises));

  // Found out now, a program that the kernel will not start does not stop the night's run.
  try {
    Launcher(sandbox_, Purpose::play).start(program, limits_.in_play(), {});
  } catch (const Unrunnable& error) {
    throw BrokenBot(fmt::format("{} (is the interpreter of its #! line missing or out of reach?)",
                                error.what()));
  }
  return contestant;
}

Workshop::Field Workshop::prepare_all(std::span<const BotSpec> specs) const {
  std::vector<std::optional<Contestant>> prepared(specs.size());
  std::vector<std::string> causes(specs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = 0; (at = next++) < specs.size();) {
      try {
        prepared[at] = prepare(specs[at], premises_);
      } catch (const BrokenBot& error) {
        causes[at] = error.what();
      }
    }
  };
  // Each build may take build_memory_mb.
  constexpr int most_builds = 4;
  std::vector<std::future<void>> helpers;
  while (runs_processes(specs) &&
         std::ssize(helpers) + 1 < std::min(default_workers(), most_builds)) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) {
    helper.get();
  }

  Field field;
  for (std::size_t at = 0; at < specs.size(); ++at) {
    if (auto& contestant = prepared[at]) {
      field.ready.push_back(std::move(*contestant));
    } else {
      field.broken.emplace_back(specs[at].name, causes[at]);
    }
  }
  return field;
}

void Workshop::announce(const Contestant& contestant) const {
  const std::vector<std::string> history = store_.history(contestant.name);
  if (!history.empty() && history.back() == contestant.version) {
    return;
  }
  store_.record(contestant.name, contestant.version);
  const auto before = history.empty() ? std::nullopt : store_.find(history.back());
  const auto now = store_.find(contestant.version);
  if (before && now) {
    const bool is_new = std::ranges::count(history, contestant.version) == 0;
    say("{}: {} version {} ({})", contestant.name, is_new ? "new" : "back to", contestant.version,
        now->difference_from(*before));
  }
}

}  // namespace snakeladder
