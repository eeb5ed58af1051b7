// Saves, compares, resets and restores OpenGL state. docs/library.md is the guide.
#pragma once

#include "glstate/context.hpp"
#include "glstate/guard.hpp"
#include "glstate/ids.hpp"
#include "glstate/result.hpp"
#include "glstate/selection.hpp"
#include "glstate/snapshot.hpp"
#include "glstate/state_block.hpp"
#include "glstate/value.hpp"
