#ifndef CLCHECK_OFFLINE_FRONTEND_COMPILE_H
#define CLCHECK_OFFLINE_FRONTEND_COMPILE_H

#include "Core/BuildResult.h"
#include "Core/Profile.h"
#include "Core/Program.h"

namespace clcheck {

struct CompileSettings {
  /// As --target writes it, and its machine.
  std::string Target;
  llvm::StringRef Triple;
  Profile Device;
  Product Wanted = Product::Nothing;
};

/// For the body of a ChildJob: generates the IR, and then becomes
/// clcheck-backend. Either way one BuildResult is sent. Warnings are left to
/// lint.
void compileInChild(const Program &Source, const CompileSettings &Settings,
                    int Socket);

} // namespace clcheck

#endif
