#include "Analysis/Source/DoubleLiterals.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {
namespace {

/// A literal without 'f' makes float arithmetic double, which many devices do
/// slowly and some not at all.
class ImplicitDouble final : public Rule {
public:
  void checkDecl(const Decl &Declared, SourceFacts &Source,
                 Reporter &) override {
    // It decides whether the fixes in other functions are safe.
    if (!HasAliasAtProgramScope && isAliasOfFloat(Declared)) {
      Source.keep(Source.currentFunction());
      HasAliasAtProgramScope = !Source.currentFunction();
    }
  }

  void checkStmt(const Stmt &Node, SourceFacts &Source, Reporter &) override {
    const auto *Literal = dyn_cast<FloatingLiteral>(&Node);
    if (!Literal || (!Literal->getType()->isDoubleType() &&
                     Source.profile().has("cl_khr_fp64")))
      return;
    Source.keep(Source.currentFunction());
    Copies[Source.writtenAt(Literal->getLocation())].push_back(Literal);
  }

  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    if (usesDoubleOnPurpose(Source) || Copies.empty())
      return;
    std::vector<DoubleExpression> All = findDoubleExpressions(Source);
    for (const DoubleExpression &Next : All)
      if (Next.IsSameInFloat)
        Mendable.insert_range(Next.Literals);
    // A literal in a macro is reported at its first use only.
    llvm::DenseSet<SourceLocation> Reported;
    for (const DoubleExpression &Next : All) {
      const FloatingLiteral *First = nullptr;
      for (const FloatingLiteral *Literal : Next.Literals)
        if (Reported.insert(Source.writtenAt(Literal->getLocation())).second &&
            !First)
          First = Literal;
      if (First)
        report(*First, Next.Literals, Source, Report);
    }
  }

private:
  static bool usesDoubleOnPurpose(SourceFacts &Source) {
    bool IsUsed = false;
    for (const ExtensionUse &Use : Source.extensionUses()) {
      if (Use.Needs->Extension != "cl_khr_fp64")
        continue;
      Source.keep(Use.Within);
      IsUsed = true;
    }
    return IsUsed ||
           llvm::any_of(
               Source.parsed().pragmas(), [&](const ExtensionPragma &Pragma) {
                 return Pragma.Enables && Source.isUserCode(Pragma.At) &&
                        StringRef(Pragma.Name).ends_with("_fp64");
               });
  }

  static std::string tokenOf(const FloatingLiteral &Literal,
                             const SourceFacts &Source) {
    return Source.parsed().locator().textOf(
        Source.writtenAt(Literal.getLocation()));
  }

  /// Empty for a name that has no float twin, such as DBL_EPSILON or one from
  /// -D.
  static std::string floatSpelling(StringRef Token) {
    if (Token.starts_with("M_"))
      return (Token + "_F").str();
    return (llvm::isDigit(Token.front()) || Token.front() == '.') &&
                   !Token.contains('\\')
               ? (Token + "f").str()
               : "";
  }

  void report(const FloatingLiteral &First,
              ArrayRef<const FloatingLiteral *> Literals,
              const SourceFacts &Source, Reporter &Report) {
    const SourceManager &Sources = Source.context().getSourceManager();
    Finding &Found = Report.warn(
        Source.locate(First),
        "'{0}' is a double, in a program that otherwise needs only float",
        tokenOf(First, Source));
    Source.noteMacro(Found, First.getLocation());
    std::vector<std::string> Better;
    std::vector<std::optional<Edit>> Edits;
    bool IsSafe = true;
    llvm::DenseSet<SourceLocation> Edited;
    for (const FloatingLiteral *Literal : Literals) {
      SourceLocation Written = Source.writtenAt(Literal->getLocation());
      if (!Edited.insert(Written).second)
        continue;
      std::string Spelling = floatSpelling(tokenOf(*Literal, Source));
      // Written in a macro's body, it is not the text at the macro's use.
      bool IsInPlace = Written == Sources.getFileLoc(Literal->getLocation());
      Edits.push_back(
          IsInPlace && !Spelling.empty()
              ? Source.editor().replace(Literal->getSourceRange(), Spelling)
              : std::nullopt);
      if (!Spelling.empty())
        Better.push_back("'" + Spelling + "'");
      for (const Expr *Copy : Copies[Written]) {
        IsSafe &= Mendable.contains(Copy);
        Found.supersedes(Source.locate(*Copy), "double precision constant")
            .supersedes(Source.locate(*Copy), "increases floating-point");
      }
    }
    if (Better.empty())
      Found.note(Found.At, "define it as a float, or cast it to one");
    else
      Found
          .note(Found.Notes.empty() ? Found.At : Found.Notes.back().At,
                "write {0}", listed(Better))
          .fix(IsSafe ? Safety::Safe : Safety::Suggested, Edits);
  }

  bool HasAliasAtProgramScope = false;
  llvm::DenseSet<const Expr *> Mendable;
  /// By where it is written, each copy that macros have made of a literal.
  llvm::DenseMap<SourceLocation, SmallVector<const Expr *, 1>> Copies;
};

const RegisterRule<ImplicitDouble>
    Entry("implicit-double", RuleGroup::Portability,
          "a double literal that pulls float arithmetic into double");

} // namespace
} // namespace clcheck
