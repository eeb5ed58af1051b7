#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "cli/format/formats.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

pugi::xml_node add_case(pugi::xml_node suite, const std::string& name) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = "glstatewatch";
  test.append_attribute("name") = name.c_str();
  return test;
}

pugi::xml_node add_result(pugi::xml_node test, const char* kind, const std::string& message) {
  pugi::xml_node result = test.append_child(kind);
  result.append_attribute("message") = message.c_str();
  return result;
}

void add_region(pugi::xml_node suite, const View& view, const RegionView& region) {
  pugi::xml_node test = add_case(suite, report::printable(region.region.name));
  std::vector<std::string> failing;
  std::vector<std::string> passing;
  std::string headline;
  bool harmless_ones_fail = false;
  for (const std::size_t position : region.blocks) {
    const Block& block = view.blocks[position];
    if (block.fails && headline.empty()) headline = report::headline_of(block.lead());
    if (is_folded_as_harmless(block, view)) {
      harmless_ones_fail = harmless_ones_fail || block.fails;
    } else {
      (block.fails ? failing : passing).push_back(plain_text(block, view.verbose));
    }
  }
  if (const std::string line = harmless_line(view, region.blocks); !line.empty())
    (harmless_ones_fail ? failing : passing).push_back("harmless: " + line + '\n');
  if (failing.size() > 1) headline += fmt::format(", and {} more", failing.size() - 1);
  if (!failing.empty()) {
    add_result(test, "failure", headline).text() = report::joined(failing, "\n").c_str();
  } else if (region.region.runs == 0) {
    add_result(test, "skipped", "no run of this region could be checked");
  }
  if (!passing.empty()) test.append_child("system-out").text() = report::joined(passing, "\n").c_str();
}

void add_totals(pugi::xml_node node, pugi::xml_node suite) {
  node.append_attribute("name") = "glstatewatch";
  node.append_attribute("tests") = suite.select_nodes("testcase").size();
  node.append_attribute("failures") = suite.select_nodes("testcase/failure").size();
  node.append_attribute("errors") = suite.select_nodes("testcase/error").size();
}

}  // namespace

std::string as_junit(const View& view) {
  // By itself the library leaves out the nodes for which it gets no memory.
  pugi::set_memory_management_functions(::operator new, ::operator delete);
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  pugi::xml_node suite = suites.append_child("testsuite");
  for (const RegionView& region : view.regions) add_region(suite, view, region);
  // Without this case the suite could look like a pass, or like the whole truth.
  if (!view.whole) {
    const char* message = view.verdict == report::Verdict::none ? "no verdict" : "there may be more findings";
    add_result(add_case(suite, "(verdict)"), "error", message).text() =
        report::joined(view.summary, "\n").c_str();
  }
  if (!view.notes.empty()) suite.append_child("system-err").text() = report::joined(view.notes, "\n").c_str();
  add_totals(suites, suite);
  add_totals(suite, suite);
  // The xUnit schema has no such attribute on the root.
  suite.append_attribute("skipped") = suite.select_nodes("testcase/skipped").size();
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace glstatewatch::cli
