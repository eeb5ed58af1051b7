#include "dispatch/plan.hpp"

#include "analyses/reading/gates.hpp"

namespace glstatewatch {
namespace {

template <class Bytes>
void either(const Bytes& one, const Bytes& other, Bytes& both) {
  static_assert(sizeof(Bytes) % 16 == 0);
  using Chunk = std::uint8_t __attribute__((vector_size(16), aligned(1), may_alias));
  const auto* first = reinterpret_cast<const Chunk*>(one.data());
  const auto* second = reinterpret_cast<const Chunk*>(other.data());
#pragma GCC unroll 32
  for (std::size_t i = 0; i < sizeof(Bytes) / 16; ++i)
    reinterpret_cast<Chunk*>(both.data())[i] = first[i] | second[i];
}

void combine(const Arming& one, const Arming& other, Arming& both) {
  either(one.keys, other.keys, both.keys);
  either(one.armed, other.armed, both.armed);
}

void arm_for(const LiveLeak& leak, Arming& arming) {
  const SettingNumber number = leak.setting;
  const table::Setting& setting = table::kSettings[number];
  for (const Effect& effect : effects_in(kEffectsOfSetting[number])) {
    const bool idle =
        (effect.action == Action::consume && leak.dormant) || (is_save(effect.action) && leak.saved);
    if (!idle) arming.add(effect);
  }
  if (setting.attribute_bits != 0) arming.add(Role::push_attributes);
  if (setting.client_attribute_bits != 0) arming.add(Role::push_client_attributes);
  if (!leak.dormant) return;
  for (const Role role :
       {Role::pop_attributes, Role::pop_client_attributes, Role::call_list, Role::call_lists})
    arming.add(role);
  if (depends_on_uniforms(number)) {
    arming.add(Role::assign_unit);
    arming.add(Role::link_program);
  }
  for (const SettingNumber gate : gates_of(number)) {
    for (const Effect& effect : effects_in(kEffectsOfSetting[gate])) {
      if (is_write(effect.action)) arming.add(effect);
    }
  }
}

}  // namespace

void rearm(Context& context) {
  // A program leaks the same way frame after frame, so the last answer is usually right again.
  std::uint64_t signature = 0;
  for (const LiveLeak& leak : context.live_leaks) {
    signature = mix(signature + 1, (leak.setting << 2U) | (leak.dormant ? 2U : 0U) | (leak.saved ? 1U : 0U));
  }
  auto& [known_for, wanted] = context.armings_for_leaks[signature % context.armings_for_leaks.size()];
  if (std::exchange(known_for, signature) != signature) {
    wanted = {};
    for (const LiveLeak& leak : context.live_leaks) arm_for(leak, wanted);
  }
  context.for_live_leaks = &wanted;
  context.leak_signature = signature;
  combine(context.base_arming, wanted, context.outside_regions);
  if (!context.errors.empty()) context.outside_regions.add(Role::get_error);
  if (context.share->has_unbalanced_lists) {
    context.outside_regions.add(Role::call_list);
    context.outside_regions.add(Role::call_lists);
  }
}

void rearm_from_the_base(Context& context) {
  combine(always_armed(!context.has_set_one_index), context.untouched_defaults.arming(), context.base_arming);
  for (std::size_t number = 0; number < kBehaviourCount && context.watches_rendering; ++number) {
    if (kBehaviours[number].renders) context.base_arming.armed[number] |= Arming::kBySite;
  }
  rearm(context);
}

void rearm_inside_regions(Context& context) {
  combine(armed_in_regions(), *context.for_live_leaks, context.inside_regions);
  context.inside_regions_signature = context.leak_signature;
}

}  // namespace glstatewatch
