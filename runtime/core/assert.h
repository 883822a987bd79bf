// Invariants of lope's own code. No script, file or packet may be able to break one: what a user
// can get wrong is an error with a message, and never an assertion.
#pragma once

#ifdef LOPE_ASSERTS // the debug and sanitize builds

_Noreturn void assert_failed(const char *condition, const char *file, int line);
#define ASSERT(condition) ((condition) ? (void)0 : assert_failed(#condition, __FILE__, __LINE__))

#else

/// The condition is compiled but not run, so it must have no effects.
#define ASSERT(condition) ((void)sizeof(!(condition)))

#endif
