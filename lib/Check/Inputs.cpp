#include "Check/Inputs.h"
#include "Support/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace clcheck {

static bool hasExtension(StringRef File,
                         std::initializer_list<StringRef> Extensions) {
  return is_contained(Extensions, sys::path::extension(File).lower());
}

/// Hidden entries are skipped, and links to folders are not followed.
static void findKernelFiles(StringRef Folder, std::vector<std::string> &Files,
                            std::vector<std::string> &Troubles) {
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(Folder, Failed, false), End;
       !Failed && Entry != End; Entry.increment(Failed)) {
    if (sys::path::filename(Entry->path()).starts_with("."))
      continue;
    if (Entry->type() == sys::fs::file_type::directory_file)
      findKernelFiles(Entry->path(), Files, Troubles);
    else if (hasExtension(Entry->path(), {".cl", ".clcpp"}))
      Files.push_back(Entry->path());
  }
  if (Failed)
    Troubles.push_back(
        formatv("cannot read {0}: {1}", displayPath(Folder), Failed.message()));
}

std::vector<Program> readInputs(ArrayRef<std::string> Names,
                                const Program &Template,
                                std::vector<std::string> &Troubles) {
  std::vector<std::string> Files;
  for (const std::string &Name : Names) {
    std::string Path = Name == "-" ? StandardInputName.str() : normalPath(Name);
    if (sys::fs::is_directory(Path)) {
      size_t Before = Files.size();
      findKernelFiles(Path, Files, Troubles);
      std::sort(Files.begin() + static_cast<ptrdiff_t>(Before), Files.end());
      if (Files.size() == Before)
        Troubles.push_back("there is no .cl or .clcpp file in " + Name);
    } else if (hasExtension(Path, {".c", ".cc", ".cpp", ".cxx"})) {
      Troubles.push_back(formatv("{0} is named like host code, which is not "
                                 "checked; if it is a kernel, use "
                                 "'clcheck - < {0}'",
                                 Name));
    } else {
      Files.push_back(Path);
    }
  }

  std::vector<Program> Programs;
  std::set<StringRef> Seen;
  for (const std::string &File : Files) {
    if (!Seen.insert(File).second)
      continue;
    auto Contents = File == StandardInputName ? MemoryBuffer::getSTDIN()
                                              : MemoryBuffer::getFile(File);
    if (!Contents) {
      Troubles.push_back(formatv("cannot read {0}: {1}", displayPath(File),
                                 Contents.getError().message()));
      continue;
    }
    Program &Added = Programs.emplace_back(Template);
    Added.File = File;
    Added.Text = (*Contents)->getBuffer();
  }
  return Programs;
}

} // namespace clcheck
