#include "report/report_file.hpp"

#include <algorithm>

#include "report/json/json.hpp"

namespace glstatewatch::report {
namespace {

// The kernel copies a write page by page and may give up between pages, but not inside one.
constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kMinRoomBytes = 4 * kPageBytes;
constexpr std::string_view kSeparator = ",\n";

// Drops the outermost frame of the longer stack. False when only the callers of GL are left.
bool drop_a_frame(Finding& finding) {
  const auto depth = [](const std::optional<Call>& call) { return call ? call->stack.size() : 0; };
  std::optional<Call>& call =
      depth(finding.set_by) > depth(finding.used_by) ? finding.set_by : finding.used_by;
  if (!call || call->stack.size() <= 1) return false;
  call->stack.pop_back();
  return true;
}

std::string json_for_one_page(Finding finding) {
  std::string text = to_json(finding);
  while (kSeparator.size() + text.size() > kPageBytes && drop_a_frame(finding)) text = to_json(finding);
  return text;
}

}  // namespace

std::error_code ReportFile::rewrite(const Report& report, bool leave_room) {
  std::string text = to_json(report);
  const std::size_t room_begin = text.size() - kJsonClosing.size();
  const std::size_t room = leave_room ? std::max(kMinRoomBytes, text.size()) : 0;
  text.insert(room_begin, room, ' ');
  const Written written = replace_file(path_, text);
  if (written.error) return written.error;  // The old file and its room are still there.
  written_ = written.identity;
  room_begin_ = room_begin;
  room_end_ = room_begin + room;
  has_findings_ = !report.findings.empty();
  return {};
}

bool ReportFile::append(const Finding& finding) {
  if (!written_) return false;
  const std::string text = std::string(has_findings_ ? kSeparator : "\n") + json_for_one_page(finding);
  const std::size_t left_in_page = kPageBytes - (room_begin_ % kPageBytes);
  const std::size_t offset = room_begin_ + (text.size() > left_in_page ? left_in_page : 0);
  if (text.size() > kPageBytes || offset + text.size() > room_end_) return false;
  const std::optional<FileIdentity> identity = overwrite_part(path_, *written_, offset, text);
  if (!identity) return false;
  written_ = identity;
  room_begin_ = offset + text.size();
  has_findings_ = true;
  return true;
}

void ReportFile::mark_truncated() {
  if (!written_) return;
  if (const auto identity = overwrite_part(path_, *written_, kJsonOpening.size(), kJsonTruncated)) {
    written_ = identity;
  }
}

}  // namespace glstatewatch::report
