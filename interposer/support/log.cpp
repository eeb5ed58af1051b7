#include "support/log.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <memory>
#include <string>

#include "platform/undisturbed.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// One write for each line, which leaves the program's own stderr stream and its lock alone.
class ErrorSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string line =
        "glstatewatch: " + std::string(message.payload.data(), message.payload.size()) + "\n";
    const Undisturbed undisturbed;
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
  }
  void flush_() override {}
};

spdlog::level::level_enum spdlog_level(Level level) {
  if (level == Level::debug) return spdlog::level::debug;
  if (level == Level::info) return spdlog::level::info;
  return level == Level::warning ? spdlog::level::warn : spdlog::level::err;
}

}  // namespace

void log(Level level, std::string_view line) {
  // Outside spdlog's registry, and never destroyed: the summary comes after static destructors.
  static spdlog::logger& logger = *[] {
    auto* made = new spdlog::logger("glstatewatch", std::make_shared<ErrorSink>());
    made->set_level(spdlog::level::from_str(options().log_level));
    return made;
  }();
  logger.log(spdlog_level(level), spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace glstatewatch
