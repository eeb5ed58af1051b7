// A large function that --gc-sections drops, in the same unit as the code that is kept.
#define TEN(x) x x x x x x x x x x
void discarded() { TEN(TEN(TEN(TEN(asm volatile("nop");)))) }
