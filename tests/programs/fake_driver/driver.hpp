#pragma once

// As after a GPU reset: glGetError says so once, and getters leave their outputs untouched.
void lose_current_context();
