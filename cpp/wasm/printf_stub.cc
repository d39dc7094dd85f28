// Embind exports __getTypeName, which nothing calls, and which would link all of printf through this function.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int siprintf(char* /*destination*/, const char* /*format*/, ...) { __builtin_trap(); }
