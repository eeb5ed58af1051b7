#include "analyses/conflicts/contents.hpp"

#include "analyses/conflicts/attention.hpp"
#include "contexts/labels.hpp"
#include "findings/upkeep.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

// For each object. Forgetting the oldest can only lose a finding.
constexpr std::size_t kMostClaims = 64;
constexpr std::size_t kMostTrespasses = 8;

std::uint64_t frame_now() { return journal().frames.load(std::memory_order_relaxed) + 1; }

std::string_view advice_on(const Access& read, unsigned planes, Party victim) {
  if (victim == Party::sdk) return "the host wrote through a binding that the SDK had left; mend that leak";
  if (planes == Box::kDepth)
    return "the host still needs its depth; call the SDK later, or give it a depth buffer of its own";
  if ((planes & ~Box::kStencil) == 0)
    return "the host still needs its stencil; call the SDK later, or keep it to other bits with "
           "glStencilMask";
  return read.type == ObjectType::program
             ? "the host's program was current; the SDK has to make its own current first"
             : "the host's object was bound; the SDK has to bind its own first";
}

}  // namespace

void report_conflict(report::Kind kind, ObjectType type, std::uint64_t name, const Act& earlier, Call& call,
                     std::string_view hint) {
  RegionCounter* const here = Act::region_of(call);
  const bool blames_reader = info_of(kind).blame == report::Blame::used_by;
  const RegionCounter* region =
      here == nullptr || (!blames_reader && earlier.region != nullptr) ? earlier.region : here;
  if (region == nullptr) return;
  const FindingKey key{
      .region = region,
      .setter = blames_reader ? call.stack().caller() : earlier.call.stack->caller(),
      .kind = kind,
      .subject = static_cast<std::uint32_t>(table::kAllRows) + static_cast<std::uint32_t>(type)};
  call.thread.ledger->count(key, [&](report::Finding& finding) {
    const bool labelled = kind != report::Kind::bad_name;
    finding.object = {std::string(name_of(type)), name,
                      labelled ? report::valid_utf8(label_of(call.context().gl(), type, name)) : ""};
    if (earlier.call) finding.set_by = earlier.call.describe();
    finding.used_by = call.record()->describe();
    finding.hint = hint;
  });
  keep_report_fresh();
}

bool Contents::loses_to(const Claim& claim, Party writer, const Access& access) {
  if (claim.party == writer || !claim.box.overlaps(access.box)) return false;
  // Colour is what an SDK is called to draw.
  if (access.framebuffer && access.box.planes == Box::kColour) return false;
  if (claim.frame != 0 && claim.frame != frame_now()) return false;
  // A buffer that is only cleared waits to be drawn into, and clearing it alike changes nothing.
  if (claim.verb == Verb::clear && claim.frame != 0)
    return access.verb == Verb::clear && access.cleared_to != claim.cleared_to;
  return access.replaces;
}

bool Contents::would_trespass(Party writer, const Access& access) const {
  return std::ranges::any_of(claims_, [&](const Claim& claim) { return loses_to(claim, writer, access); });
}

void Contents::claim(Party party, const Access& access) {
  const bool transient = access.is_depth_or_stencil();
  if (transient && party == Party::host && access.verb != Verb::draw) cleared_by_host_ |= access.box.planes;
  // A host that never clears its depth leaves that to the SDK.
  if (transient && (party != Party::host || (access.box.planes & cleared_by_host_) == 0)) return;
  const Claim claim{party, access.box, access.verb, access.cleared_to, transient ? frame_now() : 0};
  std::erase_if(claims_, [&](const Claim& old) {
    return old.party == party &&
           (old.frame != 0 && old.frame != frame_now() ? true : claim.box.contains(old.box));
  });
  if (claims_.size() == kMostClaims) claims_.erase(claims_.begin());
  claims_.push_back(claim);
}

bool Contents::write(Call& call, const Access& access, bool unwitting, const Flushes& flushes) {
  const Party party = call.party;
  if (access.verb != Verb::discard && access.type != ObjectType::framebuffer) {
    last_write_.flushes = flushes;
    last_write_.flushes_before = flushes->load();
    last_write_.box = access.box;
    last_write_.deed.call.replace_with(*call.record());
    last_write_.deed.region = Act::region_of(call);
  } else {
    last_write_.flushes.reset();
  }
  std::erase_if(trespasses_, [&](const Trespass& each) {
    return each.spell != attention::spell() ||
           (each.lost.party == party && each.lost.box.overlaps(access.box));
  });
  bool trespassed = false;
  for (const Claim& each : claims_) {
    if (!unwitting || !loses_to(each, party, access)) continue;
    Claim lost = each;
    lost.box = each.box & access.box;
    trespassed = true;
    if (std::ranges::any_of(trespasses_, [&](const Trespass& old) {
          return old.lost.frame == lost.frame && old.lost.box.contains(lost.box) &&
                 old.written.contains(access.box);
        }))
      continue;
    if (trespasses_.size() == kMostTrespasses) trespasses_.erase(trespasses_.begin());
    trespasses_.push_back({lost, access.box, attention::spell(), access.framebuffer, Act::of(call)});
  }
  if (unwitting || (party == Party::sdk && access.verb == Verb::draw)) return trespassed;
  // Whoever chose the object was handed it, and the contents are now that party's.
  const auto replaced = [&](const Claim& each) {
    return each.box.overlaps(access.box) && (each.party != party || access.verb == Verb::discard);
  };
  std::erase_if(claims_, replaced);
  std::erase_if(trespasses_, [&](const Trespass& each) { return replaced(each.lost); });
  if (access.verb != Verb::discard) claim(party, access);
  return false;
}

void Contents::read(Call& call, const Access& access, const Flushes& flushes) {
  bool reported = false;
  std::erase_if(trespasses_, [&](const Trespass& each) {
    const Claim& lost = each.lost;
    if (each.spell != attention::spell() || (lost.frame != 0 && lost.frame != frame_now())) return true;
    if (lost.party != call.party || !lost.box.overlaps(access.box)) return false;
    // An inset that clears its own rectangle need not be where the host draws.
    if (access.somewhere && !each.written.covers_area_of(access.box)) return false;
    if (std::exchange(reported, true)) return true;
    report_conflict(lost.party == Party::host ? report::Kind::overwritten : report::Kind::stale,
                    each.framebuffer ? ObjectType::framebuffer : access.type,
                    each.framebuffer.value_or(access.name), each.deed, call,
                    advice_on(access, lost.box.planes, lost.party));
    return true;
  });
  const LastWrite& last = last_write_;
  if (!last.flushes || last.flushes == flushes || last.flushes->load() != last.flushes_before ||
      !last.box.overlaps(access.box))
    return;
  report_conflict(report::Kind::unsynchronized, access.type, access.name, last.deed, call,
                  "follow the write with glFenceSync and glFlush, and have the reader call glWaitSync");
  last_write_ = {};
}

}  // namespace glstatewatch
