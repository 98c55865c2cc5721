#ifndef CLCHECK_OFFLINE_SOURCEMAP_H
#define CLCHECK_OFFLINE_SOURCEMAP_H

#include "Core/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace clcheck {

/// Where a module's parts come from. It outlasts the line tables, which the
/// output is not to hold.
class SourceMap {
public:
  /// Removes the line tables from Code. File stands for no place.
  SourceMap(llvm::Module &Code, std::string File);

  Location ofFunction(llvm::StringRef Name) const;
  /// Cookie is from a diagnostic about inline assembly.
  Location ofAssembly(uint64_t Cookie) const;
  /// Where a function or variable that Code did not define is used.
  std::vector<Location> usesOf(llvm::StringRef Name) const;

private:
  std::string File;
  llvm::StringMap<Location> Functions;
  llvm::StringMap<std::vector<Location>> Uses;
  std::vector<Location> Assembly;
};

} // namespace clcheck

#endif
