// All that runs below this function is the SDK's, to --library and to --function.
extern "C" void run_guest(void (*body)(void*), void* data) { body(data); }
