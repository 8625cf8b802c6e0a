#include "runner/cluster/merge.hpp"

#include "runner/cli/subcommand.hpp"

namespace snakeladder {
namespace {

class Merge final : public Subcommand {
 public:
  void declare(Parameters& parameters) override {
    parameters.text("OUT", "", "The database to write; what it holds already stays", output_)
        .required = true;
    parameters.texts("IN", "", "The shards' databases", inputs_).required = true;
  }

  int run() override {
    merge_databases(output_, std::vector<fs::path>(inputs_.begin(), inputs_.end()),
                    Lineage::same_config);
    return status_yes;
  }

 private:
  fs::path output_;
  std::vector<std::string> inputs_;
};

}  // namespace

std::unique_ptr<Subcommand> merge_command() { return std::make_unique<Merge>(); }

}  // namespace snakeladder
