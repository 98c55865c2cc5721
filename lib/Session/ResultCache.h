#ifndef CLCHECK_SESSION_RESULTCACHE_H
#define CLCHECK_SESSION_RESULTCACHE_H

#include "Core/BuildResult.h"
#include "Core/Task.h"
#include "Device/Protocol.h"
#include "Frontend/Scan/IncludeScan.h"
#include "Lint/Lint.h"

namespace clcheck {

/// Results of earlier runs, in the user's cache folder. An entry is found by
/// all that goes into it, and holds only while its dependencies are unchanged.
/// Whatever goes wrong here only makes it a miss.
class ResultCache {
public:
  ResultCache();

  std::string keyOfLint(const Task &Asked, const Profile &Device,
                        const LintSettings &Settings) const;
  std::string keyOfBuild(const Program &Source, const DeviceInfo &Device);
  /// For the offline compiler, with the profile of its target.
  std::string keyOfCompile(const Task &Asked, const Profile &Device);

  std::optional<LintResult> findLint(llvm::StringRef Key);
  std::optional<BuildResult> findBuild(llvm::StringRef Key);

  void storeLint(llvm::StringRef Key, const LintResult &Result) const;
  /// Read is what lint read of the same program. A driver reads the files
  /// itself, so nothing is stored if they have changed in the meantime, or
  /// if it is not known which they are.
  void storeBuild(llvm::StringRef Key, const BuildResult &Result,
                  std::vector<Dependency> Read, const Program &Source);

private:
  std::string pathOf(llvm::StringRef Key) const;
  std::optional<std::string> load(llvm::StringRef Key);
  void store(llvm::StringRef Key, std::vector<Dependency> Dependencies,
             std::string Payload) const;

  std::string Folder;
  /// Stands for this build of clcheck, and for the solver that it finds.
  std::string Identity;
  /// The variables that a driver or a C++ compiler may heed.
  std::vector<std::string> Environment;
  IncludeScan Before, After;
};

} // namespace clcheck

#endif
