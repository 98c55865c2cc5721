#ifndef CLCHECK_SERVER_DOCUMENT_H
#define CLCHECK_SERVER_DOCUMENT_H

#include "Server/Jobs.h"
#include "Support/ChildProcess.h"

namespace clcheck {

/// A file that is open in the editor, and the checks that run for it.
class Document {
public:
  Document(std::string Uri, llvm::StringRef Text, llvm::json::Value Version);

  const std::string &uri() const { return Uri; }
  const std::string &file() const { return File; }
  const std::string &identity() const { return Identity; }
  const SourceText &text() const { return Text; }
  const llvm::json::Value &version() const { return Version; }
  bool isUnsaved() const { return IsUnsaved; }

  void replace(llvm::StringRef NewText, llvm::json::Value NewVersion);
  /// Looks at the disk again, as after a save.
  void compareWithDisk();

  /// Drops the checks that are running, and asks for a new one. A build that
  /// has been asked for does not survive an edit.
  void invalidate(bool WantsBuild);
  bool dependsOn(const std::string &RealPath) const {
    return RealPath == Identity || Stamps.contains(RealPath);
  }
  /// Whether a file that the last result depends on has changed on disk.
  bool hasStaleInputs();

  /// Diagnostics, if new ones are in.
  std::optional<llvm::json::Value> collect();
  bool needsLint() const { return NeedsLint; }
  /// A build brings lint's findings too. It waits for lint, which it would
  /// otherwise slow down.
  bool needsBuild() const { return NeedsBuild && !NeedsLint && !Linting; }
  void startLint(Snapshot Now);
  /// It runs one driver.
  void startBuild(Snapshot Now);
  bool isLinting() const { return Linting != nullptr; }
  /// With those that are being wound up.
  size_t runningBuilds() const { return Ending.size() + (Building != nullptr); }
  /// No result has come yet, so what it depends on is not known.
  bool isNew() const { return Stamps.empty() && !IsCurrent; }
  /// False from a change until the first result for it.
  bool isCurrent() const { return IsCurrent; }
  /// The code actions of the last result.
  const llvm::json::Array &actions() const { return Actions; }

  /// Whether the last result has a kernel's name on the line, counted from 1.
  bool hasKernelOn(int64_t Line) const {
    return llvm::is_contained(KernelLines, Line);
  }

  /// Empty when nothing runs, not even a check that is being wound up.
  llvm::SmallVector<ChildProcess *> children();

private:
  std::unique_ptr<ChildProcess> start(Snapshot Now);
  std::optional<llvm::json::Value> collect(std::unique_ptr<ChildProcess> &Job);

  std::string Uri, File, Identity;
  SourceText Text;
  llvm::json::Value Version;
  bool IsUnsaved = false;
  bool IsCurrent = false;
  bool NeedsLint = false, NeedsBuild = false;
  std::unique_ptr<ChildProcess> Linting, Building;
  std::vector<std::unique_ptr<ChildProcess>> Ending;
  llvm::json::Array Actions;
  std::vector<unsigned> KernelLines;
  std::map<std::string, std::string> Stamps;
  std::set<uint64_t> Clean;
};

} // namespace clcheck

#endif
