#ifndef CLCHECK_CORE_PROGRAM_H
#define CLCHECK_CORE_PROGRAM_H

#include "Core/BuildOptions.h"
#include "Support/SourceFiles.h"

namespace clcheck {

/// What a compiler is given: the source and options that a host hands to
/// clCreateProgramWithSource and clBuildProgram, or a file of C or C++.
struct Program {
  /// A normal path, or StandardInputName.
  std::string File;
  /// Read once, since a pipe cannot be read again.
  std::string Text;
  /// Null outside an editor.
  UnsavedFiles Unsaved;
  BuildOptions Options;
  /// For a recorded program: a header from outside Options.Folder lies below
  /// this folder, at the path that it had. Otherwise empty.
  std::string HeaderRoot;

  Language language() const { return Options.languageOf(File); }
};

} // namespace clcheck

#endif
