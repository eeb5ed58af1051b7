// Who wrote each part of one object last, and which reads would get what their party did not put there.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "analyses/conflicts/access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

// A call, and the region that made it. That is null for the host.
struct Act {
  static Act of(Call& call) { return {KeptCall(*call.record()), region_of(call)}; }
  static RegionCounter* region_of(const Call& call) {
    return call.thread.depth == 0 ? nullptr : call.thread.open_runs().back()->region;
  }

  KeptCall call;
  RegionCounter* region = nullptr;
};

// Counts a context's flushes, and outlives it.
using Flushes = std::shared_ptr<std::atomic<std::uint64_t>>;

class Contents {
 public:
  // Whether a write would replace what the other party put there.
  [[nodiscard]] bool would_trespass(Party writer, const Access& access) const;

  // `unwitting` says that the writer did not choose the object. Returns whether it trespassed.
  bool write(Call& call, const Access& access, bool unwitting, const Flushes& flushes);

  // Reports `overwritten`, `stale` and `unsynchronized`.
  void read(Call& call, const Access& access, const Flushes& flushes);

 private:
  // What a party put there.
  struct Claim {
    Party party;
    Box box;
    Verb verb;
    float cleared_to;
    std::uint64_t frame;  // Depth and stencil last for one; else 0.
  };

  struct Trespass {
    Claim lost;
    Box written;
    std::uint32_t spell;
    std::optional<std::uint32_t> framebuffer;
    Act deed;
  };

  struct LastWrite {
    Flushes flushes;
    std::uint64_t flushes_before = 0;
    Box box;
    Act deed;
  };

  static bool loses_to(const Claim& claim, Party writer, const Access& access);
  void claim(Party party, const Access& access);

  std::vector<Claim> claims_;
  std::vector<Trespass> trespasses_;
  unsigned cleared_by_host_ = 0;  // Planes.
  LastWrite last_write_;
};

// Counts a finding about an object that two calls make together. One of them is a region's.
void report_conflict(report::Kind kind, ObjectType type, std::uint64_t name, const Act& earlier, Call& call,
                     std::string_view hint);

}  // namespace glstatewatch
