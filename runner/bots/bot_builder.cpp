#include "runner/bots/bot_builder.hpp"

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/parallel.hpp"
#include "runner/base/progress.hpp"
#include "runner/base/strings.hpp"
#include "runner/bots/build.hpp"
#include "runner/bots/checkout.hpp"
#include "runner/bots/renames.hpp"
#include "runner/bots/versions.hpp"
#include "runner/sandbox/host_shortage.hpp"
#include "runner/sandbox/this_machine.hpp"
#include "runner/stored/previous_version.hpp"
#include "runner/stored/version_word.hpp"

namespace snakeladder {
namespace {

// Lists the places that stay closed to bots, even if they lie inside a system folder.
std::vector<fs::path> secrets_of(const TournamentPaths& paths) {
  std::vector<fs::path> secrets = paths.own;
  secrets.insert(secrets.end(), paths.bot_dirs.begin(), paths.bot_dirs.end());
  // A config's folder this near the root may be a system folder such as /usr/lib, which bots need.
  for (const fs::path& folder : {paths.folder, paths.runners_folder}) {
    if (std::distance(folder.begin(), folder.end()) > 3) {
      secrets.push_back(folder);
    }
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home == '/') {
    std::error_code error;
    secrets.push_back(fs::canonical(home, error));
  }
  return secrets;
}

Boundaries boundaries_of(const TournamentPaths& paths) {
  Boundaries boundaries{secrets_of(paths), paths.own};
  for (const fs::path& dir : paths.bot_dirs) {
    if (!is_within(paths.folder, dir) && !is_within(paths.runners_folder, dir)) {
      boundaries.foreign.push_back(dir);
    }
  }
  return boundaries;
}

Grants read_grants(const Manifest& manifest, const TournamentPaths& paths) {
  Grants grants;
  for (const std::string& typed : manifest.read) {
    std::error_code error;
    if (!fs::exists(paths.folder / typed, error)) {
      throw BrokenBot(fmt::format("the path {} in its read list is missing", typed));
    }
    add_grant(grants, paths.folder / typed, paths.own);
  }
  return grants;
}

fs::path find_executable(const std::string& word, const fs::path& working_folder) {
  std::error_code error;
  if (word == own_program_word) {
    return own_program();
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

// Lists a build among those under way, for as long as it lives.
class UnderWay {
 public:
  using Builds = std::map<std::string, std::stop_source>;

  UnderWay(Builds& builds, std::mutex& mutex, std::string name, const std::stop_source& stop)
      : builds_(builds), mutex_(mutex), name_(std::move(name)) {
    const std::lock_guard lock(mutex_);
    builds_[name_] = stop;
  }
  UnderWay(const UnderWay&) = delete;
  UnderWay& operator=(const UnderWay&) = delete;
  ~UnderWay() {
    const std::lock_guard lock(mutex_);
    builds_.erase(name_);
  }

 private:
  Builds& builds_;
  std::mutex& mutex_;
  std::string name_;
};

}  // namespace

Layers enter_sandbox(const Limits& limits, bool runs_processes) {
  if (runs_processes) {
    lift_inherited_limits();
  }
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

bool runs_processes(std::span<const BotSpec> specs) {
  return std::ranges::any_of(specs, [](const BotSpec& spec) { return !spec.builtin; });
}

BotBuilder::BotBuilder(const Config& config, const fs::path& database, const Layers& layers)
    : BotBuilder(config.match.limits, TournamentPaths(config, database), layers) {}

BotBuilder::BotBuilder(const Limits& limits, TournamentPaths paths, const Layers& layers)
    : limits_(limits),
      paths_(std::move(paths)),
      store_(paths_.own.front(), limits_.sandbox),
      sandbox_(layers, secrets_of(paths_)) {}

Contestant BotBuilder::prepare(const BotSpec& spec, const TournamentPaths& paths) const {
  follow_rename_in_history(spec, paths);
  if (spec.is_sidelined()) {
    throw BrokenBot(spec.disqualified.empty()
                        ? fmt::format("it was not understood: {}", spec.not_understood)
                        : "it is disqualified: " + spec.disqualified);
  }
  const std::vector<std::string> history = VersionFinder(store_, paths).history(spec.name);
  Contestant contestant =
      spec.from.empty() ? prepare_in(store_, spec, paths) : recall_from(spec, paths);
  store_.save_variant(contestant);
  contestant.seed_name = spec.was;
  const std::string previous = previous_version(history, contestant.version).value_or("");
  contestant.previous_version = previous != BotStore::gap ? previous : "";
  return contestant;
}

Contestant BotBuilder::prepare_in(const BotStore& store, const BotSpec& spec,
                                  const TournamentPaths& paths) const {
  const Manifest frozen = store.freeze(spec, paths, build_step(spec.name, paths));
  return assemble(spec.name, frozen, spec.options, store, paths);
}

Contestant BotBuilder::prepare_from_git(std::string_view word, const TournamentPaths& paths) const {
  const Checkout checkout(word, paths);
  const BotSpec& spec = checkout.bot();
  const Manifest frozen =
      store_.freeze(spec, paths, build_step(std::string(word), paths), checkout.dir());
  Contestant contestant = assemble(spec.name, frozen, spec.options, store_, paths);
  store_.save_variant(contestant);
  store_.record_git_origin(spec.name, contestant.version, {checkout.commit(), checkout.ref()});
  return contestant;
}

// Takes the version that a bot's `from` names from the store, where one from git is put first.
Contestant BotBuilder::recall_from(BotSpec spec, const TournamentPaths& paths) const {
  if (git_ref_in(spec.from)) {
    const Contestant source = prepare_from_git(spec.from, paths);
    spec.from = source.name + '@' + source.version;
  }
  return recall(spec.name, VersionFinder(store_, paths).variant_from(spec), paths);
}

Contestant BotBuilder::receive(const std::string& name, const Manifest& manifest,
                               const BotOptions& options, const TournamentPaths& paths,
                               const BotStore::Fill& fill) const {
  store_.add_build(name, manifest, fill, build_step(name, paths));
  return assemble(name, manifest, options, store_, paths);
}

BotStore::Builder BotBuilder::build_step(const std::string& name,
                                         const TournamentPaths& paths) const {
  return [this, name, &paths](const Manifest& manifest, const fs::path& folder) {
    say("building {}", name);
    std::stop_source own_stop;
    const std::stop_callback pass_on(cancellation_.get_token(), [&] { own_stop.request_stop(); });
    const UnderWay listed(builds_, builds_mutex_, name, own_stop);
    try {
      run_build(sandbox_, {manifest.build, folder / frozen_dir, folder / "build.log",
                           read_grants(manifest, paths), boundaries_of(paths), limits_,
                           own_stop.get_token()});
    } catch (const Interrupted&) {
      if (!own_stop.stop_requested() || cancellation_.stop_requested()) {
        throw;
      }
      throw BuildGivenUp();
    }
  };
}

std::vector<std::string> BotBuilder::builds_under_way() const {
  const std::lock_guard lock(builds_mutex_);
  std::vector<std::string> names;
  names.reserve(builds_.size());
  for (const auto& [name, stop] : builds_) {
    names.push_back(name);
  }
  return names;
}

void BotBuilder::give_up_build(const std::string& name) const {
  const std::lock_guard lock(builds_mutex_);
  if (const auto build = builds_.find(name); build != builds_.end()) {
    build->second.request_stop();
  }
}

Contestant BotBuilder::recall(const std::string& name, const std::string& version) const {
  return recall(name, store_.variant(version), paths_);
}

Contestant BotBuilder::recall_with_present_files(const std::string& name,
                                                 const std::string& version) const {
  Variant variant = store_.variant(version);
  variant.options.read_hash.clear();
  return recall(name, variant, paths_);
}

Contestant BotBuilder::recall(const std::string& name, const Variant& variant,
                              const TournamentPaths& paths) const {
  store_.hold(variant.build);
  const auto manifest = store_.find(variant.build);
  if (!manifest) {
    throw BrokenBot(fmt::format("{}@{} is not in the store: {} is missing, as after `prune`", name,
                                variant.build, store_.folder_of(variant.build).string()));
  }
  if (manifest->version() != variant.build) {
    throw BrokenBot(fmt::format("{}@{} is a built-in bot of another release", name, variant.build));
  }
  return assemble(name, *manifest, variant.options, store_, paths);
}

Contestant BotBuilder::assemble(const std::string& name, const Manifest& manifest,
                                const BotOptions& options, const BotStore& store,
                                const TournamentPaths& paths) const {
  Contestant contestant{.name = name,
                        .builtin = manifest.builtin,
                        .algorithm = manifest.algorithm,
                        .sees_ferret = manifest.sees_ferret,
                        .build = manifest.version(),
                        .options = options,
                        .store = store.root(),
                        .config_folder = paths.folder};
  contestant.version = Variant{contestant.build, options}.version(manifest.builtin);
  try {
    contestant.change_params(options.params);
  } catch (const std::invalid_argument& error) {
    throw BrokenBot(error.what());
  }
  if (manifest.builtin) {
    return contestant;
  }
  store.unshare_if_unsealed(contestant.build);
  const fs::path frozen = store.folder_of(contestant.build);
  Program& program = contestant.program;
  program.working_folder = manifest.has_dir ? frozen / frozen_dir : paths.folder;
  for (const auto& [text, base, path] : manifest.command) {
    const fs::path& root = base == CommandWord::Base::frozen_copy ? frozen : paths.folder;
    program.arguments.push_back(
        base == CommandWord::Base::none ? text : text + (root / path).lexically_normal().string());
  }
  program.executable = find_executable(program.arguments.front(), program.working_folder);
  // Interpreters find their libraries from argument 0.
  program.arguments.front() = program.executable;

  program.grants = read_grants(manifest, paths);
  add_grant(program.grants, frozen / frozen_dir);
  add_grant(program.grants, frozen / frozen_named);
  if (!is_within(program.executable, frozen)) {
    add_grant(program.grants, program.executable);
  }
  grant_toolchain(program, boundaries_of(paths));

  NeededFiles needed = store.files_of(contestant.build);
  if (const auto damaged = needed.damaged_file()) {
    throw BrokenBot(
        fmt::format("its copy in the store is damaged: {} has gone or changed", *damaged));
  }
  needed.roots.push_back(program.executable);
  for (const std::string& path : manifest.read) {
    needed.roots.push_back(paths.folder / path);
  }
  // The other folders that it was granted, such as its interpreter's installation, must stay too.
  constexpr std::size_t most_roots = 16;
  for (const Grant& grant : program.grants) {
    if (grant.kind == Grant::Kind::folder && !is_within(grant.path, frozen) &&
        std::ranges::count(needed.roots, grant.path) == 0 && needed.roots.size() < most_roots) {
      needed.roots.push_back(grant.path);
    }
  }
  if (!manifest.read.empty()) {
    take_read_files(contestant, manifest.read, paths, needed);
  }
  contestant.needed = std::make_shared<NeededFiles>(std::move(needed));

  // The bot is started once here, so that a program which the kernel refuses cannot stop a run
  // later.
  try {
    Launcher launcher(sandbox_, Purpose::play);
    start_bot(contestant, 0, {.limits = limits_}, launcher);
  } catch (const Unrunnable& error) {
    if (!program.closed_installations.empty()) {
      throw BrokenBot(error.what());
    }
    throw BrokenBot(fmt::format("{} (is the interpreter of its #! line missing or out of reach?)",
                                error.what()));
  }
  return contestant;
}

ReadWatch& BotBuilder::watch_of(const std::vector<std::string>& read,
                                const TournamentPaths& paths) const {
  const std::lock_guard lock(watches_mutex_);
  return watches_.try_emplace({paths.folder, read}, read, paths, store_).first->second;
}

// Makes what the paths hold a part of the version, and has each match check that they still do.
void BotBuilder::take_read_files(Contestant& contestant, const std::vector<std::string>& read,
                                 const TournamentPaths& paths, NeededFiles& needed) const {
  ReadWatch& watch = watch_of(read, paths);
  const std::shared_ptr<const ReadContents> contents = watch.look().contents;
  Variant variant{contestant.build, contestant.options};
  if (!variant.options.read_hash.empty() && variant.options.read_hash != contents->hash) {
    throw BrokenBot(fmt::format("its read files are not those that this version had ({})",
                                store_.read_difference(variant, contents->files)));
  }
  variant.options.read_hash = contents->hash;
  store_.save_read_list(variant, contents->files);
  contestant.options = variant.options;
  contestant.version = variant.version(std::nullopt);

  needed.require_read_files = [this, &watch, variant, name = contestant.name] {
    std::string change;
    try {
      const ReadWatch::Look now = watch.look();
      if (now.contents->hash == variant.options.read_hash) {
        return now.fingerprint;
      }
      change = store_.read_difference(variant, now.contents->files);
    } catch (const BrokenBot& still_changing) {
      change = still_changing.what();
    }
    throw ReadFilesChanged(
        fmt::format("{} cannot play on as version {}, since its read files differ ({})", name,
                    variant.version(std::nullopt), change),
        awaits_new_versions_);
  };
}

const Contestant* BotBuilder::Field::find(std::string_view name) const {
  const auto found = std::ranges::find(ready, name, &Contestant::name);
  return found != ready.end() ? &*found : nullptr;
}

BotBuilder::Field BotBuilder::prepare_all(std::span<const BotSpec> specs) const {
  std::vector<std::optional<Contestant>> prepared(specs.size());
  std::vector<BuildFailure> failures(specs.size());
  Progress progress("preparing the bots", std::ssize(specs));
  const auto prepare_one = [&](std::size_t at) {
    try {
      prepared[at] = prepare(specs[at], paths_);
    } catch (const BuildGivenUp& error) {
      failures[at] = {error.what()};
    } catch (const BrokenBot& error) {
      failures[at] = {error.what(), VersionFinder(store_, paths_).current_if_whole(specs[at])};
    }
    progress.advance();
  };
  for_each_in_parallel(specs.size(), prepare_one, runs_processes(specs) ? most_builds_at_once : 1);

  Field field;
  for (std::size_t at = 0; at < specs.size(); ++at) {
    if (auto& contestant = prepared[at]) {
      field.ready.push_back(std::move(*contestant));
    } else {
      field.broken[specs[at].name] = failures[at];
    }
  }
  return field;
}

void BotBuilder::announce(const Contestant& contestant) const {
  const std::vector<std::string> history = store_.history(contestant.name);
  if (!history.empty() && history.back() == contestant.version) {
    return;
  }
  store_.record(contestant.name, contestant.version);
  if (history.empty()) {
    return;
  }
  if (const auto change = store_.difference(history.back(), contestant.version)) {
    const bool is_new = std::ranges::count(history, contestant.version) == 0;
    say("{}: {} version {} ({})", contestant.name, is_new ? "new" : "back to", contestant.version,
        *change);
  }
}

}  // namespace snakeladder
