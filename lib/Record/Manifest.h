#ifndef CLCHECK_RECORD_MANIFEST_H
#define CLCHECK_RECORD_MANIFEST_H

// clcheck-recording.json, which docs/recording.md describes.

#include "Core/Recording.h"
#include "llvm/Support/Error.h"

namespace clcheck {

struct Manifest {
  struct Entry {
    /// The "output" of its compile command, and the name of its profile's file.
    std::string Name, Profile;
    RecordedProgram Done;
  };

  std::vector<Entry> Programs;
  RecordedRun Run;
  /// The files that clcheck wrote beside it; empty if it does not say.
  std::vector<std::string> Files;

  static llvm::Expected<Manifest> parse(llvm::StringRef Text);
  std::string format() const;
};

} // namespace clcheck

#endif
