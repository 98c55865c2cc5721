#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {
namespace {

/// A local named like a parameter hides the value that the caller passed.
class ShadowedParameter final : public Rule {
public:
  void checkDecl(const Decl &Declared, SourceFacts &Source,
                 Reporter &Report) override {
    const auto *Local = dyn_cast<VarDecl>(&Declared);
    const FunctionDecl *Owner = Source.currentFunction();
    if (!Local || !Owner || !Local->isLocalVarDecl() || Local->isImplicit() ||
        !Local->getIdentifier() || Local->getDeclContext() != Owner)
      return;
    for (const ParmVarDecl *Parameter : Owner->parameters())
      if (Parameter->getDeclName() == Local->getDeclName() &&
          !isMacroTemporary(*Local, *Parameter, Source))
        report(*Local, *Parameter, Source, Report);
  }

private:
  /// A macro's author cannot know the names of its callers' parameters. That
  /// excuse does not hold where one macro writes the whole function.
  static bool isMacroTemporary(const VarDecl &Local,
                               const ParmVarDecl &Parameter,
                               const SourceFacts &Source) {
    const SourceManager &Sources = Source.context().getSourceManager();
    SourceLocation At = Local.getLocation();
    if (Local.isInvalidDecl() ||
        Sources.getFileLoc(At) == Sources.getSpellingLoc(At))
      return false;
    return Sources.getImmediateExpansionRange(At).getBegin() !=
           (Parameter.getLocation().isMacroID()
                ? Sources.getImmediateExpansionRange(Parameter.getLocation())
                      .getBegin()
                : SourceLocation());
  }

  static void report(const VarDecl &Local, const ParmVarDecl &Parameter,
                     const SourceFacts &Source, Reporter &Report) {
    Location At = Source.locate(Local.getLocation(), Local.getLocation());
    // Clang's error for the outermost block makes this finding an error.
    Report
        .warn(At, "'{0}' hides the parameter of the same name", Local.getName())
        .note(Source.locate(Parameter.getLocation(), Parameter.getLocation()),
              "the parameter is declared here; remove the local to use it, or "
              "rename one of them")
        .supersedes(At, ("redefinition of '" + Local.getName() + "'").str())
        .supersedes(At, "declaration shadows");
  }
};

const RegisterRule<ShadowedParameter>
    Entry("shadowed-parameter", RuleGroup::Correctness,
          "a local variable named like a parameter");

} // namespace
} // namespace clcheck
