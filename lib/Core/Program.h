#ifndef CLCHECK_CORE_PROGRAM_H
#define CLCHECK_CORE_PROGRAM_H

#include "Core/BuildOptions.h"
#include "Core/LaunchFacts.h"

namespace clcheck {

/// What a host hands to clCreateProgramWithSource and clBuildProgram, and what
/// is known about how it launches the kernels.
struct Program {
  /// A normal path, or StandardInputName.
  std::string File;
  /// Read once, since a pipe cannot be read again.
  std::string Text;
  BuildOptions Options;
  LaunchFacts Facts;
  /// The only kernel to check; empty for all.
  std::string Kernel;

  Language language() const { return Options.languageOf(File); }
};

} // namespace clcheck

#endif
