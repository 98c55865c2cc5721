#ifndef CLCHECK_CORE_FILENAMES_H
#define CLCHECK_CORE_FILENAMES_H

#include "llvm/ADT/StringRef.h"

namespace clcheck {

inline constexpr llvm::StringLiteral CompileCommandsName =
    "compile_commands.json";
inline constexpr llvm::StringLiteral ManifestName = "clcheck-recording.json";
/// The folder of a recording below which a header lies at the path that it had.
inline constexpr llvm::StringLiteral RecordedHeaders = "headers";

/// Whether the name ends in .cl, .clcpp, .ocl or .opencl.
bool isKernelFile(llvm::StringRef File);

/// Whether the name is that of a source file of C or C++.
bool isHostFile(llvm::StringRef File);

/// Whether it is that of a header of C, C++ or OpenCL C.
bool isHeaderFile(llvm::StringRef File);

bool isRecording(llvm::StringRef Folder);

} // namespace clcheck

#endif
