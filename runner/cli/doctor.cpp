#include "runner/doctor/doctor.hpp"

#include "runner/base/console.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

class Doctor final : public Subcommand {
 public:
  void declare(Parameters& parameters) override { declare_table_output(parameters, format_); }

  int run() override {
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

 private:
  OutputFormat format_ = OutputFormat::table;
};

}  // namespace

std::unique_ptr<Subcommand> doctor_command() { return std::make_unique<Doctor>(); }

}  // namespace snakeladder
