#pragma once

// Runs the regions "SEEDa" and "SEEDb". Each leaks a random value of a random row, if its bit is in `leaks`.
void leak_from_the_table(unsigned seed, int leaks);
