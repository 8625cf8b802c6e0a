#pragma once

#include <functional>
#include <map>
#include <set>

#include "runner/config/config.hpp"
#include "runner/submissions/upload_name.hpp"

namespace snakeladder {

// Gives the first of NAME, NAME-2 and so on that is neither taken nor unfit, and adds it to the
// taken names. Those are folded.
std::string take_free_name(const std::string& wanted, std::set<std::string>& taken,
                           const std::function<bool(const std::string&)>& is_unfit = {});

// Names the bots of new authors. Results and stderr are stored under a bot's name, so a newcomer
// must not get one that another author has or had.
class NewBotNames {
 public:
  explicit NewBotNames(const Config& config) : config_(config) {}

  std::string take_for(const UploadName& upload);

 private:
  void read_names_in_use();
  bool was_another_authors(const std::string& name, const UploadName& upload) const;

  const Config& config_;
  bool has_read_ = false;
  std::set<std::string> taken_;
  std::map<std::string, std::vector<std::string>> uploads_in_database_;  // by the bot's name
};

}  // namespace snakeladder
