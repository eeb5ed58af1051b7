#include "analyses/conflicts/names.hpp"

#include "analyses/conflicts/attention.hpp"
#include "analyses/conflicts/streams.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostGraves = 1024;

std::size_t number_of(Party party) { return static_cast<std::size_t>(party); }
unsigned type_bit(ObjectType type) { return 1U << static_cast<unsigned>(type); }

// Where a party last made an object of some name. It outlives the context, as the name in the program does.
struct Birth {
  std::uint32_t table = 0;
  bool chosen = false;                        // By binding a name that GL did not give out.
  std::array<std::uintptr_t, 4> used_from{};  // The last return addresses of calls that used it there.
  bool deleted_by_other = false;

  [[nodiscard]] bool was_used_from(std::uintptr_t site) const {
    return std::ranges::count(used_from, site) != 0;
  }
};

struct Births {
  Birth* find(Party party, std::uint64_t key) {
    const auto found = of_party[number_of(party)].find(key);
    return found == of_party[number_of(party)].end() ? nullptr : &found->second;
  }

  std::mutex mutex;
  std::array<std::unordered_map<std::uint64_t, Birth>, 2> of_party;
};

Births& births() {
  static Births& all = *new Births;
  return all;
}

void forget_dead_births(std::uint64_t key) {
  const std::scoped_lock lock(births().mutex);
  for (auto& of_party : births().of_party) {
    const auto birth = of_party.find(key);
    if (birth != of_party.end() && birth->second.deleted_by_other) of_party.erase(birth);
  }
}

Party other_than(Party party) { return party == Party::host ? Party::sdk : Party::host; }

// Outside the core profile, binding an unused name creates an object.
bool creates(const Call& call) {
  const table::Driver& driver = call.context().gl();
  return call.behaviour.role == Role::bind && (driver.es || driver.compatibility);
}

std::uint64_t serial_of_run(const Call& call) {
  return call.thread.depth == 0 ? 0 : call.thread.open_runs().front()->serial;
}

}  // namespace

bool Names::has_fresh_graves() const { return fresh_in_ == attention::spell(); }

void Names::note_made(Call& call, const ObjectKey& object, bool is_stream) {
  const std::uint64_t key = typed_name(object.type, object.name);
  if (call.party == Party::sdk) made_by_sdk_ |= type_bit(object.type);
  const auto grave = graves_.find(key);
  if (grave != graves_.end()) grave->second.knew[number_of(call.party)] = false;
  const bool has_grave = grave != graves_.end() && grave->second.knew[number_of(other_than(call.party))];
  std::atomic<std::uint64_t>& highest = of(object.type).generation;
  if (has_grave || !is_stream)
    highest.store(std::max(highest.load(), object.generation), std::memory_order_relaxed);
  if (is_stream ||
      (!attention::is_paid() && (object.type == ObjectType::buffer || object.type == ObjectType::sync)))
    return;
  births_.insert(key);
  const std::scoped_lock lock(births().mutex);
  births().of_party[number_of(call.party)][key] = {object.table, call.behaviour.role == Role::bind};
}

void Names::note_deleted(Call& call, const ObjectFacts& object) {
  const std::uint64_t key = typed_name(object.key.type, object.key.name);
  const auto users = users_.extract(key);
  Grave grave{{}, call.party, {}, serial_of_run(call), 0, users.empty() ? Each<bool>{} : users.mapped()};
  if (births_.erase(key) != 0) {
    const std::scoped_lock lock(births().mutex);
    for (const Party party : {Party::host, Party::sdk}) {
      Birth* birth = births().find(party, key);
      if (birth == nullptr || birth->table != object.key.table || birth->deleted_by_other) continue;
      grave.maker = party;
      grave.knew[number_of(party)] = birth->deleted_by_other = true;
      if (party == call.party) births().of_party[number_of(party)].erase(key);
    }
  }
  if (!grave.maker && has_outlived_its_stream(call, object)) {
    grave.maker = other_than(call.party);
    grave.knew[number_of(*grave.maker)] = true;
  }
  const bool concerns_other = grave.knew[number_of(other_than(call.party))];
  if (concerns_other) attention::suspect(call.return_address());
  // A program that is current outlives its deletion, and `object_deleted` tells of its end.
  if (!attention::is_paid() || call.behaviour.role == Role::use_program) {
    if (const auto old = graves_.find(key); old != graves_.end()) old->second.knew = {};
    if (grave.maker) forget_dead_births(key);
    return;
  }
  if (concerns_other) fresh_in_ = attention::spell();
  std::atomic<std::uint64_t>& highest = of(object.key.type).grave;
  highest.store(std::max(highest.load(), object.key.name), std::memory_order_relaxed);
  grave.deed = Act::of(call);
  grave.spell = attention::spell();
  if (graves_.insert_or_assign(key, std::move(grave)).second) burials_.push_back(key);
  if (burials_.size() <= kMostGraves) return;
  forget_dead_births(burials_.front());
  graves_.erase(burials_.front());
  burials_.pop_front();
}

void Names::check_deleted(Call& call, ObjectType type, std::uint64_t name, Grave& grave) {
  const Party user = call.party;
  Context& context = call.context();
  if (!grave.knew[number_of(user)] || (grave.run != 0 && grave.run == serial_of_run(call))) return;
  const bool is_known = context.objects(type).find(type, name).origin.has_value();
  if (!is_known && !exists(context.gl(), type, name)) {
    if (grave.deleter != user || !creates(call))
      report_conflict(report::Kind::bad_name, type, name, grave.deed, call,
                      "the object was deleted; its users have to be told, and forget the name");
    if (creates(call)) grave.knew[number_of(user)] = false;
    return;
  }
  // The host's binds create objects unseen, while a program or shader may merely outlive its deletion.
  const bool made_again = is_known || (type != ObjectType::program && type != ObjectType::shader);
  // Whoever was handed the old object may have been handed the new one, and a restored binding is no use. So
  // only code that used the name for an object of its own still means that.
  bool means_old = made_again && grave.maker == user && grave.deleter != user && type != ObjectType::sync;
  if (means_old && user == Party::sdk) {
    const std::scoped_lock lock(births().mutex);
    const Birth* birth = births().find(user, typed_name(type, name));
    means_old = birth != nullptr && birth->was_used_from(call.return_address());
  }
  if (means_old) {
    report_conflict(report::Kind::bad_name, type, name, grave.deed, call,
                    "the object was deleted, and the name is now another's");
  } else if (grave.maker != user || grave.deleter == user) {
    grave.knew[number_of(user)] = false;
  }
}

void Names::check_elsewhere(Call& call, ObjectType type, std::uint64_t name, const ObjectFacts& here) const {
  const std::uint64_t key = typed_name(type, name);
  std::unique_lock lock(births().mutex);
  Birth* own = births().find(call.party, key);
  if (own != nullptr && own->table == here.key.table) {
    if (!own->deleted_by_other && !own->was_used_from(call.return_address())) {
      std::shift_right(own->used_from.begin(), own->used_from.end(), 1);
      own->used_from[0] = call.return_address();
    }
    return;
  }
  const Birth* others = births().find(other_than(call.party), key);
  const auto lives_elsewhere = [&](const Birth* birth) {
    return birth != nullptr && birth->table != here.key.table && !birth->deleted_by_other;
  };
  bool bad = false;
  if (here.origin || exists(call.context().gl(), type, name)) {
    // An SDK that has made objects of this type here knows that it is in another context.
    bad = call.party == Party::sdk && lives_elsewhere(own) && own->was_used_from(call.return_address()) &&
          (made_by_sdk_ & type_bit(type)) == 0;
  } else if (creates(call) && type != ObjectType::framebuffer) {
    // A program may choose its names itself, in each context.
    bad = lives_elsewhere(own) && !own->chosen;
  } else {
    bad = lives_elsewhere(own) || lives_elsewhere(others);
  }
  lock.unlock();
  if (!bad) return;
  report_conflict(
      report::Kind::bad_name, type, name, {}, call,
      is_shared(type)
          ? "the object was made in a context that shares nothing with this one"
          : "the object was made in another context, and contexts never share objects of this type");
}

void Names::check(Call& call, ObjectType type, std::uint64_t name) {
  const std::uint64_t key = typed_name(type, name);
  const ObjectFacts here = call.context().objects(type).find(type, name);
  const auto grave = graves_.find(key);
  const bool knew_dead = grave != graves_.end() && grave->second.knew[number_of(call.party)];
  if (knew_dead) {
    check_deleted(call, type, name, grave->second);
  } else if (call.party == Party::sdk) {
    check_elsewhere(call, type, name, here);
  }
  if (here.origin) users_[key][number_of(call.party)] = true;
}

void Names::check_held(Call& call, ObjectType type, std::uint64_t name) {
  const auto found = graves_.find(typed_name(type, name));
  if (found == graves_.end()) return;
  const Grave& grave = found->second;
  // A container keeps a deleted object alive, and a program may count on that. Once the name is another's,
  // the two parties mean different objects by it.
  if (grave.spell != attention::spell() || grave.deleter == call.party ||
      !grave.knew[number_of(call.party)] || !exists(call.context().gl(), type, name))
    return;
  report_conflict(report::Kind::bad_name, type, name, grave.deed, call,
                  "the object that is attached was deleted, and its name is now another's");
}

}  // namespace glstatewatch
