// What glPushAttrib, glPushClientAttrib and their pops do to a setting.
#pragma once

#include "calls/invocation.hpp"

namespace glstatewatch {

inline std::uint32_t bits_in_stack_of(const Invocation& call, const table::Setting& setting, Role server,
                                      Role client) {
  const Role role = call.behaviour.role;
  return role == server ? setting.attribute_bits : role == client ? setting.client_attribute_bits : 0;
}

inline bool pushes(const Invocation& call, const table::Setting& setting) {
  return (bits_in_stack_of(call, setting, Role::push_attributes, Role::push_client_attributes) &
          call.number(0)) != 0;
}

// The mask of the push that a pop undoes is not known.
inline bool may_pop(const Invocation& call, const table::Setting& setting) {
  return bits_in_stack_of(call, setting, Role::pop_attributes, Role::pop_client_attributes) != 0;
}

}  // namespace glstatewatch
