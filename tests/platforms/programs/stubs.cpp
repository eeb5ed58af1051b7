// Drives a CPU's stubs and stack code with a hook of its own, so that it needs neither the shim nor a driver.
#include <dlfcn.h>
#include <link.h>

#include "cases.hpp"
#include "platform/arming.hpp"
#include "platform/call_frame.hpp"
#include "platform/own_stack.hpp"
#include "platform/unwinding.hpp"

using namespace glstatewatch;

#define CHECK(condition) cases::require(condition, #condition)

#ifdef __clang__
#define APART gnu::noinline
#else
#define APART gnu::noipa
#endif

// More integers and more floats than any CPU has registers for.
#define WIDE_PARAMETERS                                                                                  \
  long a, float b, long c, long d, long e, long f, long g, long h, long i, double j, double k, double l, \
      double m, double n, double o, double p, double q, long r
#define WIDE_ARGUMENTS 1, 2.F, 3, 4, 5, 6, 7, 8, 9, 10., 11., 12., 13., 14., 15., 16., 17., 18

extern "C" {
long stub_plain(long key);
long stub_wide(WIDE_PARAMETERS);
long stub_begin(long mode);
long stub_end(long unused);
[[gnu::visibility("hidden")]] extern char glstatewatch_stubs[];
[[gnu::visibility("hidden")]] extern void* glstatewatch_routes[];
}

namespace {

enum Route : std::uint8_t { kPlain, kWide, kBegin, kEnd };
constexpr FloatPositions kWideFloats = 0b1'1111'1110'0000'0010;

long real_plain(long key) { return key + 1; }

long real_wide(WIDE_PARAMETERS) {
  return a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6 && g == 7 && h == 8 && i == 9 && j == 10 &&
                 k == 11 && l == 12 && m == 13 && n == 14 && o == 15 && p == 16 && q == 17 && r == 18
             ? 42
             : 0;
}

void* real_of(unsigned route) {
  return route == kWide ? reinterpret_cast<void*>(real_wide) : reinterpret_cast<void*>(real_plain);
}

int hooks = 0;
unsigned last_behaviour_and_route = 0;
bool (*in_hook)(CallFrame&) = nullptr;  // Returns whether it has answered the call.
bool inside_begin = false;
Arming arming{{}, &inside_begin};

void arm(std::uint8_t flag) {
  for (unsigned route = 0; route < GLSTATEWATCH_FUNCTIONS; ++route)
    glstatewatch_routes[route] = real_of(route);
  arming.filter.flags.fill(flag);
  glstatewatch_arming = &arming;
}

template <class Function>
std::uintptr_t address_of(Function* function) {
  return reinterpret_cast<std::uintptr_t>(function);
}

// A stack lasts as long as the case, so that the stubs may point into it.
std::vector<Link>& stack_of(CallFrame& frame) {
  return *new std::vector(links_from(frame.return_slot(), 64));
}

std::vector<Link>* last_stack = nullptr;

bool note_stack(CallFrame& frame) {
  with_room([&] { last_stack = &stack_of(frame); });
  return false;
}

// APART keeps each of these a function of its own, and the addition keeps its call from being a jump.
[[APART]] long calls_stub(long key) { return stub_plain(key) + 1; }
[[APART]] long by_one_way() { return calls_stub(0) + 1; }
[[APART]] long by_other_way() { return calls_stub(0) + 1; }
[[APART]] long begins(long mode) { return stub_begin(mode) + 1; }
[[APART, gnu::section(".far")]] long from_afar() { return stub_plain(0) + 1; }

// How many of the calls reach the hook. They are all made from one place.
[[APART]] int hooks_of(long (*way)(), int calls) {
  const volatile int not_unrolled = calls;
  hooks = 0;
  for (int call = 0; call < not_unrolled; ++call) way();
  return hooks;
}

// All that is asked about is in this library's code and tables.
const Image& everything() {
  static const auto* const kImage = new Image{0, {}, {}, {}, {{0x1000, UINTPTR_MAX, true, true}}};
  return *kImage;
}

}  // namespace

extern "C" [[APART]] long exported_caller() { return stub_plain(0) + 1; }

extern "C" [[APART]] long calls_then_jumps(std::vector<Link>** first_stack) {
  stub_plain(0);
  *first_stack = last_stack;
  return stub_plain(1);
}

extern "C" [[gnu::visibility("hidden")]] void* glstatewatch_hook(CallFrame* frame,
                                                                 unsigned behaviour_and_route) {
  ++hooks;
  last_behaviour_and_route = behaviour_and_route;
  return in_hook != nullptr && in_hook(*frame) ? nullptr : real_of(behaviour_and_route & 0xFFFFU);
}

struct Routing {
  const void* result;
  const void* (*jump)(void*, const char*);
};

extern "C" [[gnu::visibility("hidden")]] Routing glstatewatch_route_dlsym(void* handle, const char* name,
                                                                          const void* return_address) {
  static const void* caller;
  caller = return_address;
  if (handle != nullptr) return {name, nullptr};
  return {nullptr, [](void*, const char* given) -> const void* {
            return __builtin_return_address(0) == caller ? given + 1 : nullptr;
          }};
}

CASE(unresolved_and_unarmed) {
  glstatewatch_arming = &kNothingArmed;
  CHECK(stub_plain(1) == 2 && hooks == 1);
  CHECK(stub_wide(WIDE_ARGUMENTS) == 42 && hooks == 2 && last_behaviour_and_route == 0x10001);
  arm(0);
  CHECK(stub_plain(1) == 2 && stub_wide(WIDE_ARGUMENTS) == 42 && hooks == 2);
}

CASE(another_bank) {
  constexpr unsigned kRoute = (3 * GLSTATEWATCH_FUNCTIONS) + kPlain;
  const auto stub = reinterpret_cast<long (*)(long)>(glstatewatch_stubs + (kRoute * GLSTATEWATCH_STUB_SIZE));
  arm(0);
  glstatewatch_routes[kRoute] = reinterpret_cast<void*>(+[](long key) { return -key; });
  CHECK(stub(5) == -5 && hooks == 0);
  arm(CallFilter::kAlways);
  CHECK(stub(5) == 6 && last_behaviour_and_route == kRoute);
}

CASE(arguments_by_position) {
  arm(CallFilter::kAlways);
  in_hook = [](CallFrame& frame) {
    for (std::size_t position = 0; position < 18; ++position) {
      const std::uintptr_t word = frame.argument(position, kWideFloats);
      const double value = position == 1 ? std::bit_cast<float>(static_cast<std::uint32_t>(word))
                           : ((kWideFloats >> position) & 1U) != 0 ? std::bit_cast<double>(word)
                                                                   : static_cast<double>(word);
      CHECK(value == static_cast<double>(position + 1));
    }
    frame.result() = frame.pass_to(real_of(kWide), 18) + 1;
    return true;
  };
  CHECK(stub_wide(WIDE_ARGUMENTS) == 43);
}

CASE(by_key) {
  arm(CallFilter::kFirstKeyBit);
  arming.filter.keys[0xE1] = 2 * CallFilter::kFirstKeyBit;
  arming.filter.keys[0xE2] = 3 * CallFilter::kFirstKeyBit;
  CHECK(stub_plain(0xBE1) == 0xBE2 && hooks == 0);
  CHECK(stub_plain(0xBE2) == 0xBE3 && hooks == 1);
}

CASE(by_site) {
  arm(CallFilter::kBySite);
  in_hook = [](CallFrame& frame) { return pass_site(*frame.return_slot()), false; };
  CHECK(hooks_of(by_one_way, 3) == 1 && hooks_of(exported_caller, 3) == 1);
  CHECK(hooks_of([] { return begins(4); }, 3) == 1 && inside_begin);
}

CASE(begin_and_end) {
  arm(0);
  CHECK(stub_begin(0xF) == 0x10 && !inside_begin);
  CHECK(stub_begin(0xE) == 0xF && inside_begin);
  CHECK(stub_end(0) == 1 && !inside_begin && hooks == 0);
  arm(CallFilter::kAlways);
  CHECK(stub_begin(0) == 1 && stub_end(0) == 1 && hooks == 2);
}

CASE(host_stacks) {
  static HostStacks known;
  static Arming for_host{{}, &inside_begin};
  glstatewatch_host_stacks = &known;
  arm(CallFilter::kHostPasses);
  arming.for_host = &for_host;
  in_hook = [](CallFrame& frame) {
    std::vector<Link>& links = stack_of(frame);
    links.push_back(HostStacks::kEnd);
    known.sites[HostStacks::position_of(links[0])] = {links[0].slot, links[0].value, &links[1]};
    return false;
  };
  CHECK(hooks_of(by_one_way, 3) == 1);
  CHECK(hooks_of([] { return by_one_way() + by_other_way(); }, 3) == 6);
  arm(CallFilter::kHostGoesOn);
  CHECK(hooks_of(by_one_way, 3) == 1);
  for_host.filter.flags.fill(CallFilter::kAlways);
  CHECK(hooks_of(by_one_way, 3) == 3);
  for_host.filter.flags.fill(0);
  ++unloadings;
  CHECK(hooks_of(by_one_way, 3) == 3);
}

CASE(a_tail_call_keeps_its_link) {
  arm(CallFilter::kAlways);
  in_hook = note_stack;
  std::vector<Link>* first = nullptr;
  calls_then_jumps(&first);
  CHECK(first->size() == last_stack->size() + 1 && (*first)[1] == last_stack->front());
  CHECK(callee_before(everything(), last_stack->front().value) == address_of(calls_then_jumps));
}

CASE(callees) {
  arm(CallFilter::kAlways);
  in_hook = note_stack;
  by_one_way();
  CHECK(callee_before(everything(), (*last_stack)[0].value) == address_of(stub_plain));
  CHECK(callee_before(everything(), (*last_stack)[1].value) == address_of(calls_stub));
  CHECK(function_before((*last_stack)[1].value) == address_of(by_one_way));
  hooks_of(exported_caller, 1);
  CHECK(callee_before(everything(), (*last_stack)[1].value) == 0);
}

CASE(far_callees) {
  arm(CallFilter::kAlways);
  in_hook = note_stack;
  from_afar();
  CHECK(callee_before(everything(), (*last_stack)[0].value) == address_of(stub_plain));
  CHECK(callee_before(everything(), (*last_stack)[1].value) == address_of(from_afar));
}

CASE(unwinding_from_the_own_stack) {
  arm(CallFilter::kAlways);
  with_room([] {});
  roomy_part = {};
  in_hook = [](CallFrame& frame) {
    with_room([&] {
      const int local = 0;
      CHECK(!thread_stack.holds(&local));
      last_stack = &stack_of(frame);
    });
    return false;
  };
  by_one_way();
  CHECK(last_stack->size() > 3 && function_before((*last_stack)[1].value) == address_of(by_one_way));
}

CASE(an_exception_passes_the_hook) {
  arm(CallFilter::kAlways);
  in_hook = [](CallFrame&) -> bool { throw 7; };
  int caught = 0;
  try {
    by_one_way();
  } catch (int number) {
    caught = number;
  }
  CHECK(caught == 7);
}

CASE(dlsym_ends_in_a_jump) {
  const char* name = "name";
  CHECK(dlsym(&hooks, name) == name && dlsym(nullptr, name) == name + 1);
}

CASE(search_for_old_glibc) {
  const int local = 0;
  CHECK(!search_loaded(&local) && !search_loaded(nullptr));
  for (const link_map* module = _r_debug.r_map; module != nullptr; module = module->l_next) {
    const std::optional<Loaded> found = search_loaded(module->l_ld);
    CHECK(found && found->handle == module && found->handle == loaded_at(module->l_ld)->handle);
  }
}

// Dies where branch protection is enforced.
CASE(jump_past_the_landing_pad) {
  arm(0);
  reinterpret_cast<long (*)(long)>(glstatewatch_stubs + cases::number(0))(0);
}

CASE(return_addresses_are_signed) {
  arm(CallFilter::kAlways);
  in_hook = [](CallFrame& frame) {
    // A signature can be zero by chance, but not every one.
    bool any = false;
    for (const Link& link : stack_of(frame)) any = any || *link.slot != link.value;
    CHECK(any);
    return false;
  };
  by_one_way();
}
