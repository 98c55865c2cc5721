#ifndef CLCHECK_INIT_REPAIR_H
#define CLCHECK_INIT_REPAIR_H

#include "Frontend/MissingNames.h"
#include "Init/Conditions.h"
#include "Init/Setup.h"
#include "Project/ProjectIndex.h"

namespace clcheck {

/// A setup, and what Clang makes of it.
struct Attempt {
  Setup Tried;
  /// Null if Clang does not start.
  std::unique_ptr<ParsedProgram> Parsed;
  std::vector<MissingName> Missing;
  size_t Errors = SIZE_MAX;
};

/// Changes the setup of one file until it compiles. Each step answers the
/// errors of the one before.
class Repairer {
public:
  /// Root is where the host is taken to run.
  Repairer(const ProjectIndex &Project, std::string Root)
      : Project(Project), Root(std::move(Root)) {}

  /// The result has no errors, or else is as far as the steps lead.
  Attempt repair(Setup Start);
  Attempt parse(Setup Tried);
  /// Those like From's in which the preprocessor may get to this place.
  std::vector<Setup> reaching(const Attempt &From, clang::SourceLocation At);

  std::pair<Program, Profile> programOf(const Setup &Tried) const;

private:
  using Step = std::optional<Attempt>;

  Step addIncludeFolder(const Attempt &Now);
  Step addFacility(const Attempt &Now);
  Step chooseVendor(const Attempt &Now);
  Step avoidErrorDirective(const Attempt &Now);
  Step reachDefinition(const Attempt &Now);
  Step addFragment(const Attempt &Now);
  Step defineMacros(const Attempt &Now);
  Step varyValues(const Attempt &Now);
  Step raiseLanguage(const Attempt &Now);

  /// Of those not tried before, the first that is acceptable.
  Step firstOf(llvm::ArrayRef<Setup> Candidates,
               llvm::function_ref<bool(const Attempt &)> IsAcceptable);
  const Outline &outlineOf(llvm::StringRef Text);
  bool isPassedByHost(llvm::StringRef Name, llvm::StringRef File) const;

  const ProjectIndex &Project;
  std::string Root;
  std::set<std::string> Seen;
  std::map<uint64_t, Outline> Outlines;
  /// For each call of repair.
  unsigned ParsesLeft = 0;
};

} // namespace clcheck

#endif
