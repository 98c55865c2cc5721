#ifndef CLCHECK_INIT_FINDSETUPS_H
#define CLCHECK_INIT_FINDSETUPS_H

#include "Init/Setup.h"
#include "Project/ProjectIndex.h"

namespace clcheck {

/// The fewest that were found under which all of a file's kernels are analysed;
/// at least one. It runs Clang in this process.
std::vector<Setup> findSetups(const ProjectIndex &Project, llvm::StringRef Root,
                              const std::string &File);

} // namespace clcheck

#endif
