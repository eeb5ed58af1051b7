// Identity, merging, suppressions, verdicts and wording.
#include <gmock/gmock.h>
#include <unistd.h>

#include <clocale>
#include <set>

#include "report/limits.hpp"
#include "report/merge.hpp"
#include "report/suppressions.hpp"
#include "report/wording.hpp"
#include "samples.hpp"

namespace glstatewatch::report {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The plain leak, and one that differs from it in each field that a suppression can match.
std::vector<Finding> near_twins() {
  std::vector<Finding> twins(9, leak());
  twins[1].region = "video";
  twins[2].kind = Kind::latent;
  twins[3].state = "GL_DITHER";
  twins[4].target = "GL_FRONT";
  twins[5].index = 0;
  twins[6].object = Object{"texture", 1, ""};
  twins[7].set_by = call_from("game");
  twins[8].after_is_default = true;
  return twins;
}

bool suppresses(const std::string& rule, Finding finding) {
  Suppressions::parse('[' + rule + ']').apply(finding);
  return finding.suppressed;
}

TEST(Id, DependsOnAllThatASuppressionCanMatch) {
  std::set<std::string> ids;
  for (const Finding& finding : near_twins()) ids.insert(id_of(finding));
  EXPECT_EQ(ids.size(), near_twins().size());
}

TEST(Id, SurvivesARebuild) {
  Finding rebuilt = leak();
  rebuilt.set_by->stack.front().offset = 99;
  rebuilt.set_by->stack.front().build_id = "ffff";
  rebuilt.after = {std::int64_t{7}};
  rebuilt.used_by = call_from("game");
  EXPECT_EQ(id_of(rebuilt), id_of(leak()));
}

TEST(Merge, AddsCountsAndKeepsTheFirstValues) {
  Finding first = leak();
  first.suppressed = true;
  Finding second = leak();
  second.after = {std::int64_t{7}};
  second.count = 4;
  second.used_by = call_from("game");
  second.live = true;
  Report other = report_of({second, leak("video")});
  other.truncated = true;

  const Report merged = merge({report_of({first}), other});
  EXPECT_TRUE(merged.truncated);
  ASSERT_EQ(merged.regions.size(), 1U);
  EXPECT_EQ(merged.regions[0].runs, 2U);
  ASSERT_EQ(merged.findings.size(), 2U);
  const Finding& finding = merged.findings[0];
  EXPECT_EQ(finding.count, 5U);
  EXPECT_EQ(finding.after, first.after);
  EXPECT_TRUE(finding.used_by && finding.live && !finding.suppressed);
}

TEST(Merge, NeverPassesPastALimit) {
  std::vector<Report> parts(1);
  for (std::size_t number = 0; number <= kMaxRegions; ++number)
    parts[0].regions.push_back({std::to_string(number), 1, 0});
  const Report merged = merge(std::move(parts));
  EXPECT_EQ(merged.regions.size(), kMaxRegions);
  EXPECT_THAT(merged.notes, ElementsAre(HasSubstr("limit of 50000")));
  EXPECT_EQ(verdict(merged, FailOn::error), Verdict::none);
}

TEST(Suppressions, AllFieldsMustMatch) {
  EXPECT_TRUE(suppresses(R"({"region": "over*", "state": "GL_BLEND", "module": "lib*.so"})", leak()));
  EXPECT_TRUE(suppresses(R"({"region": "[no]verla?"})", leak()));
  for (const char* field :
       {R"("region": "over")", R"("state": "GL_BLEND_*")", R"("module": "game")", R"("index": 0)",
        R"("after": "default")", R"("target": "GL_FRONT")", R"("object": "texture")", R"("id": "0")"}) {
    EXPECT_FALSE(suppresses(R"({"kind": "state", )" + std::string(field) + '}', leak())) << field;
  }
}

TEST(Suppressions, AnObjectCanBeWrittenAsInAReport) {
  EXPECT_TRUE(suppresses(R"({"object": {"type": "texture"}})", near_twins()[6]));
}

TEST(Suppressions, InheritedStateBelongsToTheModuleThatReadIt) {
  Finding finding = leak();
  finding.kind = Kind::inherited;
  finding.set_by.reset();
  finding.used_by = call_from("libmpv.so.2");
  EXPECT_TRUE(suppresses(R"({"module": "libmpv.so*"})", finding));
}

TEST(Suppressions, ABaselineRuleAcceptsItsOwnFinding) {
  for (const Finding& finding : near_twins()) EXPECT_TRUE(suppresses(rule_for(finding), finding));
  for (const std::string& name : {std::string("a\0b", 3), std::string("*"), std::string("[a]?\\"),
                                  std::string("caf\xe9"), std::string()}) {
    EXPECT_TRUE(suppresses(rule_for(leak(name)), leak(name))) << name;
    EXPECT_FALSE(suppresses(rule_for(leak(name)), leak("a"))) << name;
  }
}

TEST(Suppressions, ListsOnlyRulesThatNeverMatched) {
  Suppressions rules =
      Suppressions::parse(R"([{"region": "*"}, {"region": "video"}, {"region": "overlay"}])");
  Finding finding = leak();
  rules.apply(finding);
  EXPECT_THAT(rules.unused(), ElementsAre(R"(unused suppression rule 2: {"region":"video"})"));
}

TEST(Verdict, NeedsAWatchedRun) {
  Report report = report_of({});
  EXPECT_EQ(verdict(report, FailOn::error), Verdict::pass);
  report.regions = {{"overlay", 0, 5}};
  EXPECT_EQ(verdict(report, FailOn::error), Verdict::none);
}

TEST(Verdict, ATruncatedReportCanOnlyFail) {
  Report report = report_of({leak()});
  report.truncated = true;
  EXPECT_EQ(verdict(report, FailOn::error), Verdict::fail);
  report.findings[0].suppressed = true;
  EXPECT_EQ(verdict(report, FailOn::error), Verdict::none);
}

TEST(Verdict, EachKindUnderEachPolicy) {
  for (const KindInfo& info : all_kinds()) {
    const Kind kind = info.kind;
    Finding finding = leak();
    finding.kind = kind;
    const bool warning = info.severity == Severity::warning;
    EXPECT_TRUE(fails(finding, FailOn::warning));
    EXPECT_EQ(fails(finding, FailOn::error), !warning);
    EXPECT_EQ(fails(finding, FailOn::used), !warning && kind != Kind::state && kind != Kind::object_state);
    finding.live = true;
    EXPECT_EQ(fails(finding, FailOn::used), !warning);
    finding.live = false;
    finding.used_by = call_from("game");
    EXPECT_EQ(fails(finding, FailOn::used), !warning);
  }
}

TEST(Kinds, EachRowIsFoundAndItsTextsCanBeFilledIn) {
  for (const KindInfo& info : all_kinds()) {
    EXPECT_EQ(&info_of(info.kind), &info);
    EXPECT_EQ(kind_named(info.name), info.kind);
    Finding finding = leak();
    finding.kind = info.kind;
    for (const std::string_view text : {info.headline, info.effect, info.remedy, info.folded_item}) {
      EXPECT_THAT(worded(text, finding), testing::MatchesRegex("[^{}]+")) << info.name;
    }
  }
}

TEST(Text, GlobsMatchBytesInAnyLocale) {
  ASSERT_NE(std::setlocale(LC_ALL, "C.UTF-8"), nullptr);
  EXPECT_FALSE(glob_matches("caf?", "caf\u00e9"));
  EXPECT_TRUE(glob_matches("caf??", "caf\u00e9"));
  std::setlocale(LC_ALL, "C");
}

TEST(Text, SymbolsAreDemangledWithoutTheirSuffix) {
  EXPECT_EQ(demangled("_ZN7Overlay4drawEi.cold"), "Overlay::draw(int)");
  EXPECT_EQ(demangled("memcpy@GLIBC_2.14"), "memcpy");
  for (const char* name : {"f", "_Zebra"}) EXPECT_EQ(demangled(name), name);
}

TEST(Text, EveryPidMarkIsFilledIn) {
  const std::string pid = std::to_string(getpid());
  EXPECT_EQ(with_pid("%p/%d.%p"), pid + "/%d." + pid);
}

TEST(Text, PrintableSpellsOutWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("caf\u00e9 \U0001F3AE"), "caf\u00e9 \U0001F3AE");
  EXPECT_EQ(printable("\x1b[2J\n\x7f"), R"(\x1b[2J\x0a\x7f)");
  EXPECT_EQ(printable("\u009b\u2028"), R"(\xc2\x9b\xe2\x80\xa8)");
  EXPECT_EQ(printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82"),
            R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82)");
}

TEST(Text, ShellCommandsQuoteWhatNeedsIt) {
  EXPECT_EQ(shell_command({"./game", "ice cave", "", "it's\n"}), R"(./game 'ice cave' '' $'it\'s\x0a')");
}

TEST(Text, ParametersAreDroppedButNotPartsOfAName) {
  EXPECT_EQ(without_parameters("Overlay::draw(void (*)(int)) const [clone .cold]"), "Overlay::draw");
  EXPECT_EQ(without_parameters("Pass::operator()(int)"), "Pass::operator()");
  for (const char* name : {"Pass::operator()", "(anonymous namespace)::draw", "main"})
    EXPECT_EQ(without_parameters(name), name);
}

TEST(Wording, FloatsAreAsShortAsTheirPrecision) {
  EXPECT_EQ(value_text({1.0, double{0.1F}, 0.1, 1e6, 1e300}), "[1, 0.1, 0.1, 1000000, 1e+300]");
}

TEST(Wording, OneLineSaysWhatAndWhere) {
  Finding finding = leak("over\nlay", "GL_OF_A_LATER_VERSION");
  finding.index = 3;
  finding.set_by->stack.front().symbol = "Overlay::draw(int)";
  finding.set_by->stack.front().symbol_offset = 0x20;
  EXPECT_EQ(one_line(finding),
            R"(error: "over\x0alay" leaks GL_OF_A_LATER_VERSION: GL_OF_A_LATER_VERSION[3] false -> true, )"
            "set by glEnable(GL_BLEND) in Overlay::draw+0x20  liboverlay.so+0x1267");
}

TEST(Wording, WithoutARegionTheSummaryGivesACommandPerModule) {
  Report report;
  report.processes.emplace_back().command = {"./game", "ice cave"};
  report.callers = {{"libmpv.so.2", 5, false, ""}, {"game", 9, true, "Hud::draw(int)"}};
  EXPECT_THAT(
      summary(report, FailOn::error),
      ElementsAre("no verdict: no region was watched", HasSubstr("GLSTATEWATCH_SCOPE"),
                  "These modules called GL:",
                  "  game (9 calls): glstatewatch run --function Hud::draw -- ./game 'ice cave'",
                  "  libmpv.so.2 (5 calls): glstatewatch run --library libmpv.so.2 -- ./game 'ice cave'"));
}

}  // namespace
}  // namespace glstatewatch::report
