#ifndef CLCHECK_FRONTEND_STRINGS_FINDSTRINGS_H
#define CLCHECK_FRONTEND_STRINGS_FINDSTRINGS_H

#include "Core/Dependency.h"
#include "Core/Program.h"
#include "Core/Suppression.h"
#include "Core/TextMap.h"

namespace clcheck {

/// The kernel source that a file of host code holds. No two strings have one
/// name. Their text may have holes; see Templates.h.
struct HostStrings {
  /// Each defines a kernel, and is more than a step towards a longer one.
  std::vector<EmbeddedProgram> Programs;
  /// The other strings that have a name and look like code, such as preludes.
  std::vector<EmbeddedProgram> Fragments;
  std::vector<Suppression> Suppressions;
  std::vector<Dependency> Dependencies;

  /// Null if there is none.
  const EmbeddedProgram *find(llvm::StringRef Name) const;
};

/// File is C, C++, Python or Rust. It need not compile, and nothing of it runs.
HostStrings findStrings(const Program &File);

/// Where each of its kernels begins in the host's files.
std::vector<Location> kernelPlaces(const MappedText &Source);

} // namespace clcheck

#endif
