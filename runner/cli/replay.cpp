#include "runner/base/console.hpp"
#include "runner/base/files.hpp"
#include "runner/base/unicode.hpp"
#include "runner/cli/output_file.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/replay/explain.hpp"
#include "runner/replay/rerun.hpp"
#include "runner/replay/stored_match.hpp"
#include "runner/replay/verify.hpp"
#include "runner/web/page.hpp"

namespace snakeladder {
namespace {

class Replay final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    declare_database(parameters, database_);
    parameters.integer("MATCH_ID", "The match to show", id_, 0, id_limit);
    parameters.text("-o,--output", "FILE", "Write a page with a viewer instead, or the JSON",
                    output_);
    declare_privacy(parameters, [this](bool is_public) { is_public_ = is_public; });
    declare_author(parameters, author_);
    parameters.real("--speed", "N", "Ticks a second in the terminal (20)", speed_, 0.1, 1e6);
    parameters.integer("--tick", "Show only this tick, with the stderr that goes with it", tick_, 0,
                       max_ticks_limit);
    declare_format(parameters, format_, "With --tick: json prints the position, to play on from");
    parameters.flag("--explain", "Say how each snake ended, with the evidence", explain_);
    parameters.flag("--logs", "Print the stderr that is stored with the match, by tick", logs_);
    parameters.text("--bot", "NAME", "Feed this bot the match's boards again", bot_);
    parameters.integer("--seat", "With --bot: which of its seats, if it had several", seat_, 0,
                       max_seats - 1);
    parameters.text("--with", "BOT", "With --bot: feed them to this one, and show where it differs",
                    with_);
    parameters.text("--log", "DIR", "With --bot: keep its input, output and stderr there", log_);
    parameters.input("--config", "FILE", "With --bot: where the store is, if it has moved",
                     config_);
    parameters.flag("--verify", "Play every stored match again from its moves, and compare",
                    verify_);
  }

  bool takes_bot_commands() const override { return true; }

  int run() override {
    require_one_action();
    require_fit_for_author();
    take_lone_number_as_match();
    if (verify_) {
      return verify();
    }
    if (!id_) {
      refuse("give a MATCH_ID; only --verify can do without");
    }
    std::optional<Author> author;
    if (author_) {
      author = Author::named(Database::open_to_read(database_), *author_);
    }
    if (format_ == OutputFormat::json) {
      export_position(*id_);
    } else if (bot_) {
      rerun_bot({database_, *id_, *bot_, log_, config_, with_, tick_, seat_});
    } else if (output_) {
      require_writable_output(*output_, {&database_, 1});
      const std::string page =
          replay_page(Database::open_to_read(database_), *id_, is_public_.value_or(true), author);
      write_output(*output_, page);
      say("wrote {}", output_->string());
    } else if (explain_) {
      const std::string text = explain_match(Database::open_to_read(database_), *id_, author);
      print_text(text);
    } else if (logs_ && !tick_) {
      show_logs(Database::open_to_read(database_), *id_, author);
    } else if (tick_) {
      show_tick(Database::open_to_read(database_), *id_, *tick_, author);
    } else {
      show_match(Database::open_to_read(database_), *id_, speed_);
    }
    return status_yes;
  }

 private:
  // In `replay 12` the parser takes the 12 for DB. Only --verify can do without a MATCH_ID, so only
  // there can a lone number be the name of a file.
  void take_lone_number_as_match() {
    const std::optional<std::int64_t> id = parse_integer(database_.string());
    if (id_ || !id || (verify_ && fs::is_regular_file(database_))) {
      return;
    }
    if (*id < 0 || *id > id_limit) {
      refuse("MATCH_ID: \"{}\" is not a whole number from 0 to {}", *id, id_limit);
    }
    id_ = MatchId{*id};
    database_ = default_database_name;
  }

  void require_one_action() const {
    if (format_ == OutputFormat::csv) {
      refuse("--format: a replay has no CSV; use json with --tick N, or `export`");
    }
    const bool exports_position = format_ == OutputFormat::json;
    if (exports_position &&
        (!tick_ || verify_ || explain_ || logs_ || bot_ || is_public_.has_value())) {
      refuse("--format json goes with --tick N, and besides that only with -o FILE and --as");
    }
    if (output_ && tick_ && !exports_position) {
      refuse(
          "to save that tick's position, add --format json; a page has all ticks, and takes no "
          "--tick");
    }
    const std::array actions{verify_, explain_, logs_ && !tick_, output_ && !exports_position,
                             bot_ || tick_};
    if (std::ranges::count(actions, true) > 1) {
      refuse(
          "give only one of --verify, --explain, -o, --logs and --bot; --tick goes with the last "
          "two, or alone");
    }
    if ((log_ || with_) && !bot_) {
      refuse("{} goes with --bot NAME", with_ ? "--with" : "--log");
    }
    if (seat_ && !bot_) {
      refuse("--seat goes with --bot NAME");
    }
    if (is_public_.has_value() && !output_) {
      refuse("--{} goes with -o FILE", *is_public_ ? "public" : "private");
    }
  }

  void require_fit_for_author() const {
    if (author_ && (verify_ || bot_)) {
      refuse("--as shows what is stored of one match, and does not go with {}",
             bot_ ? "--bot" : "--verify");
    }
    if (author_ && is_public_ == false) {
      refuse("--private shows every bot's stderr, and does not go with --as");
    }
  }

  void export_position(MatchId id) const {
    if (output_) {
      require_writable_output(*output_, {&database_, 1});
    }
    const std::string line = position_line(Database::open_to_read(database_), id, *tick_);
    if (output_) {
      write_output(*output_, line);
    } else {
      print_text(line);
    }
  }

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

  fs::path database_;
  std::optional<MatchId> id_;
  std::optional<fs::path> output_;
  double speed_ = 20;
  std::optional<std::string> author_;
  std::optional<std::string> bot_;
  std::optional<fs::path> log_;
  std::optional<std::string> config_;
  std::optional<std::string> with_;
  std::optional<int> tick_;
  std::optional<int> seat_;
  std::optional<bool> is_public_;
  OutputFormat format_ = OutputFormat::table;
  bool explain_ = false;
  bool logs_ = false;
  bool verify_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> replay_command() { return std::make_unique<Replay>(); }

}  // namespace snakeladder
