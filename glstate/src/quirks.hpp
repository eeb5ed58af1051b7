// Where a context's extensions and functions are not what glad takes them for.
#pragma once

#include "driver.hpp"

namespace glstate::table {

// Forgets the extensions that are announced but do not give what the table expects of them.
void correct_extensions(Driver& driver);

// Files each function under the name that the table uses, where the registry does not call it an alias.
void choose_aliases(Driver& driver);

}  // namespace glstate::table
