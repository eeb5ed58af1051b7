// Where a context's extensions and functions are not what the registry takes them for.
#pragma once

#include "driver.hpp"

namespace glstate::table {

// Forgets the extensions that are announced but do not give what the table expects of them.
void correct_extensions(Driver& driver);

// Whether the driver is known to reject the row's getter or setter, although it announces the extension.
bool is_known_to_fail(const Driver& driver, const Row& row);

// Files each function under the name that the table uses, where the registry does not call it an alias.
void choose_aliases(Driver& driver);

}  // namespace glstate::table
