#ifndef CLCHECK_SUPPORT_LIMITS_H
#define CLCHECK_SUPPORT_LIMITS_H

// What one program may cost. docs/usage.md states the figures.

#include <chrono>
#include <cstdint>
#include <string>

namespace clcheck {

inline constexpr uint64_t MostFileBytes = 64 << 20;
/// That the preprocessor handles, at every level of expansion.
inline constexpr uint64_t MostTokens = 10'000'000;
inline constexpr std::chrono::seconds LintTimeLimit{120};

/// Each is also the exit status of a child that passes it.
enum class Limit : uint8_t { Memory = 86, Nesting, Expansion, HeaderSize };

/// For a child that runs Clang or LLVM: bounds its memory and its stack, and
/// lets the parent tell which has run out.
void limitResources();

/// Ends that child. Clang has no way to stop in the middle of a macro.
[[noreturn]] void exceed(Limit Passed);

/// A phrase such as "exited with status 1", or the limit that Status means.
std::string describeExit(int Status);

} // namespace clcheck

#endif
