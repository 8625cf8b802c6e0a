#include "runner/doctor/doctor.hpp"

#include "runner/base/console.hpp"
#include "runner/base/release.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/remote/probe.hpp"

namespace snakeladder {
namespace {

class Doctor final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_machines(parameters, "Reach these machines of the config instead", machines_);
    parameters.input("--config", "FILE", "With --on: by default tournament.toml", config_);
    declare_table_output(parameters, format_);
  }

  int run() override {
    if (config_ && machines_.empty()) {
      refuse("--config goes with --on");
    }
    return machines_.empty() ? try_sandbox() : reach_machines();
  }

 private:
  int reach_machines() const {
    Table table{{{"machine"},
                 {"host"},
                 {"release"},
                 {"cores"},
                 {"speed", 2},
                 {"slowdown", 2},
                 {"sandbox"},
                 {"fault"}}};
    bool all_are_fit = true;
    for (const auto& [name, hello, fault] :
         probe_machines(load_config_or_defaults(config_), machines_)) {
      if (hello) {
        table.rows.push_back({name, hello->host, release(), std::int64_t{hello->cores},
                              hello->speed, hello->slowdown, hello->sandbox, Value()});
        continue;
      }
      all_are_fit = false;
      say("{}: {}", name, fault);
      table.rows.emplace_back(table.columns.size());
      table.rows.back().front() = name;
      table.rows.back().back() = fault.substr(0, fault.find('\n'));
    }
    print_table(table, format_);
    return all_are_fit ? status_yes : status_no;
  }

  int try_sandbox() const {
    const Diagnosis diagnosis = diagnose();
    const Layers& layers = diagnosis.layers;
    const auto yes_no = [](bool given) { return given ? "yes" : "no"; };
    say("namespaces: {}; a user id for each bot: {}; Landlock: {}; seccomp: {}",
        yes_no(layers.namespaces), yes_no(layers.own_uid),
        layers.landlock_abi > 0 ? fmt::format("ABI {}", layers.landlock_abi) : "no",
        yes_no(layers.seccomp));
    say("speed: {:.2f}", diagnosis.speed);
    if (const std::string why = layers.refusal(); !why.empty()) {
      say("{}: bots run here only with `sandbox = false`, which the table shows", why);
    } else {
      for (const std::string& loss : layers.losses()) {
        say_text(loss);
      }
    }

    constexpr std::array<const char*, 3> words{"holds", "MISSING", "untested"};
    Table table{{{"protection"}, {"result"}}};
    bool all_hold = true;
    for (const auto& [protection, result] : diagnosis.protections) {
      table.rows.push_back({protection, words[static_cast<std::size_t>(result)]});
      all_hold = all_hold && result != Diagnosis::Result::missing;
    }
    print_table(table, format_);
    return all_hold ? status_yes : status_no;
  }

  std::vector<std::string> machines_;
  std::optional<std::string> config_;
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace snakeladder
