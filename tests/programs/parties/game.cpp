#include <iterator>
#include <sstream>
#include <vector>

#include "member.hpp"

namespace {

void called_back(Script script, Stage& stage) { run_member(script, stage); }

}  // namespace

int main(int /*count*/, char** arguments) {
  std::istringstream text(arguments[1]);
  const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
  Stage stage{called_back};
  run_member(words, stage);
}
