#include "cases.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cases {
namespace {

const Case* first_case = nullptr;
char** arguments = nullptr;
int argument_count = 0;

}  // namespace

Case::Case(const char* case_name, void (*case_body)()) noexcept
    : name(case_name), body(case_body), next(first_case) {
  first_case = this;
}

const char* argument(int index) { return index < argument_count ? arguments[index] : ""; }

int number(int index) { return std::atoi(argument(index)); }

bool argument_is(int index, const char* word) { return std::strcmp(argument(index), word) == 0; }

}  // namespace cases

int main(int argc, char** argv) {
  // Line by line, so that a case which is killed or forks loses and repeats nothing.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (const cases::Case* one = cases::first_case; one && argc > 1; one = one->next) {
    if (std::strcmp(one->name, argv[1]) != 0) continue;
    cases::arguments = argv + 2;
    cases::argument_count = argc - 2;
    one->body();
    return 0;
  }
  std::fputs("name one of these cases:\n", stderr);
  for (const cases::Case* one = cases::first_case; one; one = one->next) {
    std::fprintf(stderr, "  %s\n", one->name);
  }
  return 64;
}
