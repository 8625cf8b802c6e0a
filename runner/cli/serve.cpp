#include <cstdio>

#include "runner/base/console.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/server/routes.hpp"

namespace snakeladder {
namespace {

class Serve final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    parameters.integer("--port", "0 takes a free one (8080)", port_, 0, 65535);
    parameters.text("--host", "ADDRESS", "To listen on (127.0.0.1)", host_);
    declare_page(parameters, options_);
  }

  int run() override {
    // A runner that has just been started may still be building its bots.
    if (kind_of_file(database_) == FileKind::missing_or_empty &&
        fs::exists(fs::path(database_).replace_extension(".toml"))) {
      say("note: {} is not there yet, and is shown when it is", database_.string());
    } else {
      require_tournament(database_);
    }
    catch_interrupts();
    HttpServer server(host_, port_);
    if (!server.is_on_loopback()) {
      say("warning: whoever can reach {} can read all matches{}, without a password", host_,
          options_.is_public ? "" : ", the bots' stderr and this machine's paths");
    }
    options_.is_served = true;
    LiveTournament tournament(database_, options_);
    print_text(server.url() + '\n');
    std::fflush(stdout);
    server.run_until_interrupted(routes_for(tournament, options_.title_for(database_)));
    return interrupted_status;
  }

 private:
  fs::path database_;
  std::uint16_t port_ = 8080;
  std::string host_ = "127.0.0.1";
  PageOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> serve_command() { return std::make_unique<Serve>(); }

}  // namespace snakeladder
