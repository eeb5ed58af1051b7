// The GL calls of one full capture, to replay with nothing around them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "glstate/glstate.hpp"
#include "headless_context.hpp"

class RecordedGetters {
 public:
  RecordedGetters() {
    const glstate::Context recording([](const char* name) {
      const auto recorders = all_recorders(std::make_index_sequence<kGetters.size()>());
      for (std::size_t i = 0; i < kGetters.size(); ++i) {
        if (kGetters[i].name == std::string_view(name)) return reinterpret_cast<void (*)()>(recorders[i]);
      }
      return eglGetProcAddress(name);
    });
    recorded.clear();
    capture(recording);
    calls_ = std::move(recorded);
  }

  void replay() const {
    for (const auto& [function, given] : calls_) function(given[0], given[1], given[2], given[3]);
  }

 private:
  // All the getters take only integers and pointers, which the ABI passes alike.
  using Argument = std::uintptr_t;
  using Function = Argument (*)(Argument, Argument, Argument, Argument);

  struct Getter {
    const char* name;
    std::size_t output;  // The position of its pointer, or of an argument that it does not have.
  };
  struct Call {
    Function function;
    std::array<Argument, 4> arguments;
  };

  // One that is missing here only makes the baseline cheaper.
  static constexpr auto kGetters = std::to_array<Getter>({{"glActiveTexture", 3},
                                                          {"glIsEnabled", 3},
                                                          {"glIsEnabledi", 3},
                                                          {"glGetIntegerv", 1},
                                                          {"glGetFloatv", 1},
                                                          {"glGetDoublev", 1},
                                                          {"glGetPointerv", 1},
                                                          {"glGetIntegeri_v", 2},
                                                          {"glGetInteger64i_v", 2},
                                                          {"glGetFloati_v", 2},
                                                          {"glGetDoublei_v", 2},
                                                          {"glGetVertexAttribiv", 2},
                                                          {"glGetVertexAttribfv", 2},
                                                          {"glGetVertexAttribPointerv", 2},
                                                          {"glGetQueryiv", 2},
                                                          {"glGetQueryIndexediv", 3}});

  template <std::size_t number>
  static Argument record(Argument a, Argument b, Argument c, Argument d) {
    static std::array<double, 16> sink;
    Call call{reinterpret_cast<Function>(eglGetProcAddress(kGetters[number].name)), {a, b, c, d}};
    call.arguments[kGetters[number].output] = reinterpret_cast<Argument>(sink.data());
    recorded.push_back(call);
    return call.function(a, b, c, d);
  }

  template <std::size_t... numbers>
  static std::array<Function, sizeof...(numbers)> all_recorders(std::index_sequence<numbers...>) {
    return {record<numbers>...};
  }

  static inline std::vector<Call> recorded;
  std::vector<Call> calls_;
};
