#include "engine/bots/bot.hpp"

#include <iostream>

#include "engine/frame_reader.hpp"
#include "runner/base/console.hpp"
#include "runner/cli/subcommand.hpp"
#include "runner/settings/builtin_params.hpp"

namespace snakeladder {
namespace {

class PlayAsBot final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters
        .add("NAME", "", joined(builtin_names),
             [this](const std::string& given) {
               kind_ = parse_keyword<Builtin>(given, builtin_names, "built-in bot");
             })
        .required = true;
  }

  int run() override {
    // Otherwise std::cin would fetch each character from C's stdin by itself.
    std::ios::sync_with_stdio(false);
    FrameReader reader(std::cin, std::cout);
    while (const std::optional<FrameReader::Turn> turn = reader.next()) {
      const std::string choice = turn->begins_match ? begin_match(*turn, reader.terms()) : "";
      const Game game({.max_ticks = reader.terms().max_ticks()}, turn->position, Random(0));
      const FerretPose* ferret = turn->ferret ? &turn->ferret->pose : nullptr;
      reader.answer(choice + letter(bot_->decide(game, 0, ferret)));
    }
    return status_yes;
  }

 private:
  // Returns the byte that chooses an algorithm, if the bot has one.
  std::string begin_match(const FrameReader::Turn& turn, const MatchTerms& terms) {
    Params params = default_params(kind_);
    for (auto& [name, value] : params) {
      value.text = terms.param(name).value_or(value.text);
    }
    bot_ = make_bot(kind_, turn.position.geometry, terms.seed(), settings_for(kind_, params).get());
    const std::optional<Algorithm> algorithm = bot_->algorithm();
    if (!algorithm) {
      return "";
    }
    if (!turn.ferret) {
      say("warning: without sees_ferret = true this bot only goes for apples");
    }
    return *algorithm == Algorithm::left_wall ? "w" : "f";
  }

  Builtin kind_ = Builtin::straight;
  std::unique_ptr<Bot> bot_;
};

}  // namespace

std::unique_ptr<Subcommand> bot_command() { return std::make_unique<PlayAsBot>(); }

}  // namespace snakeladder
