// Debug assertions for host and device code. The CMake option SESTON_ASSERTIONS turns them on.
//
// They catch mistakes in Seston itself. Bad input throws InputError in every build.
#pragma once

#ifdef SESTON_ASSERTIONS
#include <cassert>
#define SESTON_ASSERT(...) assert((__VA_ARGS__))
#else
#define SESTON_ASSERT(...) static_cast<void>(sizeof(bool(__VA_ARGS__)))
#endif
