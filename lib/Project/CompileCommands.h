#ifndef CLCHECK_PROJECT_COMPILECOMMANDS_H
#define CLCHECK_PROJECT_COMPILECOMMANDS_H

#include "Project/Settings.h"

namespace clcheck {

struct CompileCommand {
  /// A normal path.
  std::string File;
  /// Its Folder is the entry's directory.
  Settings Given;
  /// Why the options cannot be used; empty if they can.
  std::string Problem;
};

enum class Side : uint8_t { Kernels, Host };

/// One side's entries of a compilation database, each once. Of a kernel's
/// options, those that mean nothing to clBuildProgram are left out. Recorded is
/// empty unless the database belongs to a recording.
llvm::Expected<std::vector<CompileCommand>>
loadCompileCommands(llvm::StringRef Path, Side Wanted,
                    const RecordedBuilds &Recorded = {});

/// Where the databases of a build folder may be.
std::vector<std::string> databasePlacesIn(llvm::StringRef Folder);

/// The databases of a build folder that exist: its own, and the one that
/// clcheck_add_kernels writes.
std::vector<std::string> databasesIn(llvm::StringRef Folder);

} // namespace clcheck

#endif
