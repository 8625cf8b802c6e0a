#include "runner/cluster/merge.hpp"

#include "runner/base/console.hpp"
#include "runner/base/strings.hpp"
#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

void refuse_unlike_forfeits(const MergeFindings& findings) {
  std::string reasons;
  for (const UnlikeForfeits& source : findings.unlike_forfeits) {
    reasons += source.describe() + ".\n";
  }
  if (!reasons.empty()) {
    refuse(
        "{}A slow or faulty machine does that, and would bend the ratings, so nothing is merged. "
        "Play its matches again on a sound one, or take them as they are with --force",
        reasons);
  }
}

class Merge final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("OUT", "", "The database to write; what it holds already stays", output_)
        .required = true;
    parameters.texts("IN", "", "The shards' databases", inputs_).required = true;
    parameters.flag("--force", "Also take an input whose forfeits are unlike the others'", force_);
  }

  int run() override {
    const MergeFindings findings =
        merge_databases(output_, std::vector<fs::path>(inputs_.begin(), inputs_.end()),
                        Lineage::same_config, force_ ? MergeReview() : refuse_unlike_forfeits);
    for (const UnlikeForfeits& source : findings.unlike_forfeits) {
      say("warning: {}", source.describe());
    }
    findings.disagreements.warn(output_);
    return status_yes;
  }

 private:
  fs::path output_;
  std::vector<std::string> inputs_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> merge_command() { return std::make_unique<Merge>(); }

}  // namespace snakeladder
