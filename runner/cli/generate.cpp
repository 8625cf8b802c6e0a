#include "runner/base/release.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/config/keys.hpp"

namespace snakeladder {
namespace {

template <typename Visit>
void for_each_public_command(Visit visit) {
  for (const SubcommandEntry& entry : all_commands()) {
    if (entry.is_public()) {
      const auto command = entry.make();
      Parameters parameters;
      command->declare(parameters);
      visit(entry, parameters.all());
    }
  }
}

// Escapes the text for a man page.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : std::string(1, letter);
  }
  return escaped;
}

std::string manual_examples() {
  std::string text = ".SH EXAMPLES\n";
  for (const auto& [purpose, commands] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Start from the starter bots, and play them", "init\nrun tournament.toml"},
           {"Find out whether an edit has helped", "check python\nsprt python python@prev"},
           {"Play overnight, until the best three are sure", "ladder --top 3 --for 8h"},
           {"Run a contest, from the download to the page",
            "init --from submissions.zip\ncheck -o feedback\nrun --skip-broken\n"
            "report --title 'Autumn cup' -o cup.html"},
           {"Watch from another terminal", "status\nserve other.db"},
           {"Answer an appeal", "replay 417 --explain"},
           {"Compare values of a parameter", "sweep python --vary room=1,2,4"}}) {
    text += fmt::format(".TP\n{}:\n.nf\n", roff(purpose));
    for (const std::string_view command : split(commands, '\n')) {
      text += roff(fmt::format("snakeladder {}\n", command));
    }
    text += ".fi\n";
  }
  return text;
}

std::string manual_of_keys() {
  std::string text =
      ".SH CONFIG\nA TOML file. Paths are relative to it. Defaults are in brackets.\n.SS At the "
      "top\n";
  std::string_view table;
  for (const ConfigKey& key : config_keys()) {
    if (key.table != table) {
      table = key.table;
      const bool repeats = table == "scenario" || table == "bot" || table == "machine";
      text += repeats ? fmt::format(".SS [[{}]]\n", table) : fmt::format(".SS [{}]\n", table);
    }
    text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(key.name), roff(key.help));
  }
  return text;
}

std::string manual_page() {
  std::string page =
      ".TH SNAKELADDER 1 \"\" \"snakeladder " + release() +
      "\"\n.SH NAME\n"
      "snakeladder \\- run tournaments of sandboxed snake bots\n.SH SYNOPSIS\n"
      ".B snakeladder\n.I COMMAND\n[\\fIARGUMENTS\\fR]\n.SH DESCRIPTION\n"
      "Plays multiplayer snake between bots that talk over standard input and output, stores the "
      "results in SQLite, and ranks the bots.\n.SH COMMANDS\n";
  for_each_public_command([&](const SubcommandEntry& entry, const auto& parameters) {
    std::string usage(entry.name);
    std::string details;
    for (const Parameters::Parameter& parameter : parameters) {
      if (parameter.positional()) {
        const std::string word =
            parameter.name + (parameter.repeats && parameter.required ? "..." : "");
        usage += parameter.required ? " " + word : " [" + word + "]";
      }
      details +=
          fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(joined(split(parameter.name, ','))),
                      roff(parameter.value), roff(parameter.help));
    }
    page += fmt::format(".SS {}\n{}. For example:\n.IP\n{}\n{}", roff(usage), roff(entry.summary),
                        roff(fmt::format("snakeladder {} {}", entry.name, entry.example)), details);
  });
  return page + manual_of_keys() + manual_examples() +
         ".SH EXIT STATUS\n0 done, or yes; 1 no; 2 bad usage or input; 3 the host failed; "
         "4 undecided, or a goal not reached; 130 interrupted.\n.SH FILES\n.TP\n.I "
         "tournament.toml\nThe default config.\n"
         ".TP\n.I .snakeladder/\nFrozen copies of bots, beside the config.\n"
         ".SH SEE ALSO\nThe manual in \\fI/usr/share/doc/snakeladder\\fR.\n";
}

// Bash offers file names wherever this offers nothing.
std::string bash_completion() {
  std::vector<std::string_view> names;
  std::string cases;
  for_each_public_command([&](const SubcommandEntry& entry, const auto& parameters) {
    names.push_back(entry.name);
    std::vector<std::string_view> options{"--help"};
    for (const Parameters::Parameter& parameter : parameters) {
      if (!parameter.positional()) {
        std::ranges::copy(split(parameter.name, ','), std::back_inserter(options));
      }
    }
    cases += fmt::format("      {}) words='{}' ;;\n", entry.name, joined(options, " "));
  });
  return fmt::format(R"(# shellcheck shell=bash
_snakeladder() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)) || [[ ${{COMP_WORDS[1]}} == help ]]; then
    words='{} help --help --version'
  elif [[ ${{COMP_WORDS[COMP_CWORD - 1]}} == --format ]]; then
    words='{}'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _snakeladder snakeladder
)",
                     joined(names, " "), joined(output_format_names, " "), cases);
}

// The build calls this for the man page and the completion, so neither can fall behind.
class Generate final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("WHAT", "", "man or bash", what_).required = true;
  }

  int run() override {
    if (what_ != "man" && what_ != "bash") {
      refuse("generate takes man or bash");
    }
    print_text(what_ == "man" ? manual_page() : bash_completion());
    return status_yes;
  }

 private:
  std::string what_;
};

}  // namespace

std::unique_ptr<Subcommand> generate_command() { return std::make_unique<Generate>(); }

}  // namespace snakeladder
