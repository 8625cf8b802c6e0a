#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/unicode.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/diagnose/board_view.hpp"
#include "runner/diagnose/rerun.hpp"
#include "runner/diagnose/verify.hpp"
#include "runner/tournament/settings.hpp"
#include "runner/web/page.hpp"

namespace snakeladder {
namespace {

class Replay final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("DB", "", "A tournament's database", database_).required = true;
    parameters.integer("MATCH_ID", "The match to show", id_, 0, id_limit);
    parameters.text("-o,--output", "FILE", "Write a page with a viewer instead", output_);
    parameters.real("--speed", "N", "Ticks a second in the terminal (20)", speed_, 0.1, 1e6);
    parameters.text("--bot", "NAME", "Feed this bot the match's boards again", bot_);
    parameters.text("--log", "DIR", "With --bot: keep its input, output and stderr there", log_);
    parameters.text("--config", "FILE", "With --bot: where the store is, if it has moved", config_);
    parameters.flag("--verify", "Play every stored match again from its moves, and compare",
                    verify_);
  }

  int run() override {
    if ((verify_ ? 1 : 0) + (bot_ ? 1 : 0) + (output_ ? 1 : 0) > 1 || (log_ && !bot_)) {
      refuse("--verify, --bot and -o exclude each other, and --log goes with --bot");
    }
    if (verify_) {
      return verify();
    }
    if (!id_) {
      refuse("give a MATCH_ID, or --verify");
    }
    if (bot_) {
      catch_interrupts();
      rerun_bot({database_, *id_, *bot_, log_, config_});
    } else if (output_) {
      require_writable_output(*output_, database_);
      const std::string page = replay_page(Database::open_to_read(database_), *id_);
      write_output(*output_, page);
      say("wrote {}", output_->string());
    } else {
      show(*id_);
    }
    return status_yes;
  }

 private:
  int verify() const {
    const Database database = Database::open_to_read(database_);
    std::int64_t faults = 0;
    const std::int64_t matches = verify_matches(database, id_, [&](const std::string& fault) {
      ++faults;
      print_text(printable(fault) + '\n');
    });
    print_text(fmt::format("{} played again: {}\n", counted(matches, "match", "matches"),
                           faults == 0 ? "all as stored" : counted(faults, "difference")));
    return faults == 0 ? status_yes : status_no;
  }

  void show(MatchId id) const {
    const Database database = Database::open_to_read(database_);
    const MatchRecord match = playable_match(database, id);
    const std::vector<Entrant> entrants = database.entrants();
    std::vector<std::string> names;
    for (const SeatRecord& seat : match.seats) {
      names.push_back(entrants[index(seat.entrant)].name);
    }
    Playback playback = TournamentSettings::of(database).playback(match);
    BoardView view(std::move(names), stdout, speed_);
    database.pause_reading([&] {
      do {
        view.show(playback.game());
      } while (playback.advance());
    });
  }

  fs::path database_;
  std::optional<MatchId> id_;
  std::optional<fs::path> output_;
  double speed_ = 20;
  std::optional<std::string> bot_;
  std::optional<fs::path> log_;
  std::optional<std::string> config_;
  bool verify_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> replay_command() { return std::make_unique<Replay>(); }

}  // namespace snakeladder
