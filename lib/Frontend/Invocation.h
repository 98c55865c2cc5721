#ifndef CLCHECK_FRONTEND_INVOCATION_H
#define CLCHECK_FRONTEND_INVOCATION_H

// Turns a program and a profile into what Clang's front end is given.

#include "Core/Extensions.h"
#include "Core/Profile.h"
#include "Core/Program.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace clcheck {

enum class Declarations : uint8_t {
  /// Built-ins come from Clang's table as they are named, which is quick.
  OnDemand,
  /// From the full headers, which hold some extensions that the table lacks.
  Complete,
};

/// Arguments for clang -cc1, without the input file. Triple is the machine to
/// generate code for, or empty for lint's own.
std::vector<std::string> compilerArguments(const Program &Source,
                                           const Profile &Device,
                                           Declarations Builtins,
                                           llvm::StringRef Triple);

/// Lets a program that is linted for an AMD profile use that machine's macros
/// and built-ins.
void addVendorTarget(clang::CompilerInstance &Compiler, const Profile &Device);

/// The user's files, plus BuiltinFolder. Granted are those of the profile's
/// facilities that are to work, and have no macro.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
compilerFileSystem(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> UsersFiles,
                   const Program &Source, const Profile &Device,
                   Declarations Builtins,
                   llvm::ArrayRef<const Facility *> Granted);

} // namespace clcheck

#endif
