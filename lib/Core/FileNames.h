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

/// Whether it ends in .clh, which only headers of OpenCL C do.
bool isKernelHeader(llvm::StringRef File);

/// How the string literals of a file are written.
enum class StringSyntax : uint8_t {
  /// The file is no host code.
  None,
  C,
  Python,
  Rust,
  /// It is host code in a language whose strings are not read.
  Unread,
};

StringSyntax stringSyntaxOf(llvm::StringRef File);

/// Splits "host.cpp#name", which stands for a string in a file. For the name of
/// a plain file, the second part is empty.
std::pair<llvm::StringRef, llvm::StringRef>
splitStringName(llvm::StringRef Path);

bool isRecording(llvm::StringRef Folder);

} // namespace clcheck

#endif
