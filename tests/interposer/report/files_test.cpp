// Reports as text and on disk.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <limits>

#include "report/json/json.hpp"
#include "report/limits.hpp"
#include "report/report_file.hpp"
#include "samples.hpp"

namespace glstatewatch::report {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Json, Version1SampleKeepsItsIds) {
  const Report report = load_report(FORMATS_DIR "/report-v1.json");
  ASSERT_EQ(report.findings.size(), 13U);
  for (const Finding& finding : report.findings) EXPECT_EQ(id_of(finding), finding.id);
}

TEST(Json, WholeFloatsHaveNoFraction) {
  Finding finding = leak();
  finding.after = {1.0, 0.0, 0.25, -0.0};
  EXPECT_THAT(to_json(finding), HasSubstr(R"("after":[1,0,0.25,-0.0])"));
}

TEST(Json, NonFiniteFloatsSurvive) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Finding finding = leak();
  finding.before = {std::nan("")};
  finding.after = {kInfinity, -kInfinity, 1e300};
  const Finding read = parse_report(to_json(report_of({finding}))).findings.at(0);
  EXPECT_TRUE(std::isnan(std::get<double>(read.before.at(0))));
  EXPECT_EQ(read.after, finding.after);
}

TEST(Json, OnlyStateLeaksHaveANullUser) {
  Finding finding = leak();
  EXPECT_THAT(to_json(finding), HasSubstr(R"("used_by":null)"));
  finding.kind = Kind::latent;
  EXPECT_THAT(to_json(finding), testing::Not(HasSubstr("used_by")));
}

TEST(Json, NamesThatAreNotUtf8StayDistinctAndKeepTheirIds) {
  Finding first = leak("caf\xe9");
  first.after_label = "\xff";
  const Report read = parse_report(to_json(report_of({first, leak("caf\xe8")})));
  EXPECT_EQ(read.findings.at(0).region, "caf\\xe9");
  EXPECT_EQ(read.findings.at(1).region, "caf\\xe8");
  EXPECT_EQ(id_of(read.findings.at(0)), id_of(first));
}

TEST(Json, EveryCutOfAReportIsRefused) {
  const std::string text = to_json(report_of({leak()}));
  for (std::size_t size = 0; size <= text.rfind('}'); ++size) {
    EXPECT_THROW(parse_report(text.substr(0, size)), std::runtime_error) << size;
  }
}

TEST(Json, DepthIsLimited) {
  const auto nested = [](int depth) {
    return R"({"version": 1, "regions": [], "findings": [], "x": )" + std::string(depth - 1, '[') +
           std::string(depth - 1, ']') + '}';
  };
  EXPECT_NO_THROW(parse_report(nested(kMaxJsonDepth)));
  EXPECT_THAT([&] { parse_report(nested(kMaxJsonDepth + 1)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("deeper")));
}

class ReportFileTest : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  static Finding numbered(std::size_t number) { return leak("region " + std::to_string(number)); }

  // As the shim does. Returns whether it had to rewrite.
  bool add(Report& report) {
    report.findings.push_back(numbered(report.findings.size()));
    if (file.append(report.findings.back())) return false;
    EXPECT_FALSE(file.rewrite(report, true));
    return true;
  }

  fs::path folder = testing::TempDir() + "report-test-" + std::to_string(getpid());
  ReportFile file{folder / "report.json"};
};

TEST_F(ReportFileTest, IsValidAfterEveryAppendAndNoAppendCrossesAPage) {
  ASSERT_FALSE(file.rewrite(report_of({}), true));
  std::size_t count = 0;
  for (std::string old_text = read_file(file.path()); file.append(numbered(count)); ++count) {
    const std::string text = read_file(file.path());
    ASSERT_EQ(text.size(), old_text.size());
    const auto first = std::mismatch(text.begin(), text.end(), old_text.begin()).first - text.begin();
    const auto last = text.rend() - std::mismatch(text.rbegin(), text.rend(), old_text.rbegin()).first - 1;
    EXPECT_EQ(first / 4096, last / 4096);
    EXPECT_EQ(parse_report(text).findings.size(), count + 1);
    old_text = text;
  }
  EXPECT_GT(count, 30U);
}

TEST_F(ReportFileTest, RewritesGrowRareAsItFills) {
  Report report = report_of({});
  int rewrites = 0;
  while (report.findings.size() < 2000) rewrites += add(report) ? 1 : 0;
  EXPECT_LE(rewrites, 8);
  EXPECT_EQ(load_report(file.path()).findings.size(), 2000U);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(ReportFileTest, HasNoRoomUnlessAsked) {
  ASSERT_FALSE(file.rewrite(report_of({}), false));
  EXPECT_FALSE(file.append(leak()));
  EXPECT_EQ(read_file(file.path()), to_json(report_of({})));
}

TEST_F(ReportFileTest, ALargeFindingLosesItsOutermostFrames) {
  Finding finding = leak();
  finding.set_by->stack.resize(200, call_from("libengine.so").stack.front());
  ASSERT_FALSE(file.rewrite(report_of({}), true));
  ASSERT_TRUE(file.append(finding));
  const Finding read = load_report(file.path()).findings.at(0);
  EXPECT_THAT(read.set_by->stack.size(), testing::AllOf(testing::Gt(50U), testing::Lt(200U)));
  EXPECT_EQ(module_of(read), "liboverlay.so");
  EXPECT_FALSE(file.append(leak(std::string(5000, 'x'))));
}

TEST_F(ReportFileTest, LeavesAReplacedFileAlone) {
  ASSERT_FALSE(file.rewrite(report_of({}), true));
  ASSERT_FALSE(ReportFile(file.path()).rewrite(report_of({}), true));
  const std::string other = read_file(file.path());
  EXPECT_FALSE(file.append(leak()));
  file.mark_truncated();
  EXPECT_EQ(read_file(file.path()), other);
  fs::remove(file.path());
  EXPECT_FALSE(file.append(leak()));
}

TEST_F(ReportFileTest, AFailedRewriteKeepsTheOldFileUsable) {
  ASSERT_FALSE(file.rewrite(report_of({}), true));
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit tight{fs::file_size(file.path()), original.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::error_code error = file.rewrite(report_of({leak(), leak()}), true);
  file.mark_truncated();
  const bool appended = file.append(leak());
  setrlimit(RLIMIT_FSIZE, &original);

  EXPECT_EQ(error, std::errc::file_too_large);
  EXPECT_TRUE(appended);
  EXPECT_TRUE(load_report(file.path()).truncated);
  EXPECT_EQ(load_report(file.path()).findings.size(), 1U);
}

TEST_F(ReportFileTest, WritesThroughALink) {
  fs::create_symlink("report.json", folder / "link.json");
  ReportFile link(folder / "link.json");
  ASSERT_FALSE(link.rewrite(report_of({}), true));
  ASSERT_FALSE(link.rewrite(report_of({leak()}), true));
  EXPECT_TRUE(fs::is_symlink(link.path()));
  EXPECT_EQ(load_report(file.path()).findings.size(), 1U);
}

TEST_F(ReportFileTest, NeitherReplacesNorWaitsForAPipe) {
  ASSERT_EQ(mkfifo(file.path().c_str(), 0600), 0);
  EXPECT_TRUE(file.rewrite(report_of({}), true));
  EXPECT_TRUE(fs::is_fifo(file.path()));
}

TEST_F(ReportFileTest, NamesAMissingFolder) {
  EXPECT_EQ(ReportFile(folder / "no/report.json").rewrite({}, true), std::errc::no_such_file_or_directory);
}

TEST_F(ReportFileTest, SurvivesSigkillAtAnyMoment) {
  for (std::size_t awaited = 1; awaited < 200; awaited += 10) {
    std::array<int, 2> progress{};
    ASSERT_EQ(pipe(progress.data()), 0);
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
      Report report = report_of({});
      do {
        add(report);
      } while (write(progress[1], "+", 1) == 1);
      _exit(1);
    }
    close(progress[1]);
    std::size_t added = 0;
    for (char sign = 0; read(progress[0], &sign, 1) == 1;) {
      if (++added == awaited) kill(writer, SIGKILL);
    }
    close(progress[0]);
    waitpid(writer, nullptr, 0);
    const Report saved = load_report(file.path());
    ASSERT_GE(added, awaited);
    ASSERT_GE(saved.findings.size(), added);
    EXPECT_EQ(saved.findings.back().region, numbered(saved.findings.size() - 1).region);
    fs::remove(file.path());
  }
}

}  // namespace
}  // namespace glstatewatch::report
