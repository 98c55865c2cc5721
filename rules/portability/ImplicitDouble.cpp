#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {
namespace {

/// What an expression of type double is made of.
struct Ingredients {
  SmallVector<const FloatingLiteral *> Literals;
  /// A float that is not constant is widened, and then computed with.
  bool WidensFloat = false;
  bool Computes = false;
};

/// A literal without 'f' makes float arithmetic double, which many devices do
/// slowly and some not at all.
class ImplicitDouble final : public Rule {
public:
  /// With "typedef float real", another build may need every digit.
  void checkDecl(const Decl &Declared, SourceFacts &, Reporter &) override {
    auto HoldsFloats = [](QualType Type) {
      while (Type->isPointerType() || Type->isArrayType())
        Type = QualType(Type->getPointeeOrArrayElementType(), 0);
      return Type->hasFloatingRepresentation();
    };
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(&Declared))
      FloatHasAlias |= HoldsFloats(Alias->getUnderlyingType());
    else if (const auto *Typed = dyn_cast<DeclaratorDecl>(&Declared))
      FloatHasAlias |= Typed->getTypeSpecStartLoc().isMacroID() &&
                       HoldsFloats(Typed->getType());
  }

  void checkStmt(const Stmt &Node, SourceFacts &Source, Reporter &) override {
    if (const auto *Literal = dyn_cast<FloatingLiteral>(&Node))
      Expansions[Source.writtenAt(Literal->getLocation())].push_back(Literal);
    const auto *Root = dyn_cast<Expr>(&Node);
    if (!Root || !computesInDouble(*Root) || Seen.contains(Root) ||
        Root->containsErrors() || Root->isInstantiationDependent())
      return;
    Ingredients Parts;
    gather(*Root, Source, Parts);
    // Comparing with 0.0 or 0.5 gives the same answer in float, and compilers
    // know it.
    if (Parts.Literals.empty() || !Parts.WidensFloat ||
        !(Parts.Computes || (isa<BinaryOperator>(Root) &&
                             !llvm::all_of(Parts.Literals, isExactInFloat))) ||
        !llvm::all_of(Parts.Literals, fitsFloat))
      return;
    Offending.insert_range(Parts.Literals);
    Groups.push_back(std::move(Parts.Literals));
  }

  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    addDemotedLiterals(Source);
    if (Groups.empty() || usesDoubleOnPurpose(Source))
      return;
    bool MayBeDouble = FloatHasAlias || Source.parsed().mentions("double");
    llvm::DenseSet<SourceLocation> Reported;
    for (auto &Literals : Groups) {
      llvm::erase_if(Literals, [&](const FloatingLiteral *Literal) {
        return !Reported.insert(Source.writtenAt(Literal->getLocation()))
                    .second;
      });
      if (!Literals.empty())
        report(Literals, MayBeDouble, Source, Report);
    }
  }

private:
  static bool isDouble(QualType Type) {
    return !Type.isNull() && Type->isDoubleType();
  }

  static bool computesInDouble(const Expr &Node) {
    if (const auto *Update = dyn_cast<CompoundAssignOperator>(&Node))
      return isDouble(Update->getComputationResultType());
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
      return !Binary->isCommaOp() && !Binary->isLogicalOp() &&
             isDouble(Binary->getRHS()->getType());
    return isa<CallExpr>(Node) && isDouble(Node.getType());
  }

  static llvm::APFloat::opStatus narrow(const FloatingLiteral *Literal) {
    llvm::APFloat Value = Literal->getValue();
    bool IsInexact = false;
    return Value.convert(llvm::APFloat::IEEEsingle(),
                         llvm::APFloat::rmNearestTiesToEven, &IsInexact);
  }
  static bool isExactInFloat(const FloatingLiteral *Literal) {
    return narrow(Literal) == llvm::APFloat::opOK;
  }
  /// One that does not is a double on purpose.
  static bool fitsFloat(const FloatingLiteral *Literal) {
    return !(narrow(Literal) &
             (llvm::APFloat::opOverflow | llvm::APFloat::opUnderflow));
  }

  void gather(const Expr &Node, const SourceFacts &Source, Ingredients &Into) {
    Seen.insert(&Node);
    if (const auto *Literal = dyn_cast<FloatingLiteral>(&Node))
      return Into.Literals.push_back(Literal);
    auto IsConstant = [&] { return Node.isEvaluatable(Source.context()); };
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Node)) {
      Into.WidensFloat |=
          Cast->getCastKind() == CK_FloatingCast && !IsConstant();
      return;
    }
    const auto *Binary = dyn_cast<BinaryOperator>(&Node);
    if (isa<CompoundAssignOperator>(Node))
      Into.WidensFloat |= Node.getType()->isFloatingType();
    if (isa<CallExpr>(Node) || (Binary && !Binary->isComparisonOp()))
      Into.Computes |= !IsConstant();
    for (const Stmt *Child : Node.children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child);
          Operand && isDouble(Operand->getType()))
        gather(*Operand, Source, Into);
  }

  /// Without double precision, Clang makes each such literal a float, and
  /// warns.
  void addDemotedLiterals(const SourceFacts &Source) {
    for (const CompilerDiagnostic &Said : Source.parsed().diagnostics()) {
      if (Said.Id != diag::warn_double_const_requires_fp64)
        continue;
      for (const FloatingLiteral *Literal :
           Expansions.lookup(Source.writtenAt(Said.At)))
        if (Offending.insert(Literal).second)
          Groups.push_back({Literal});
    }
  }

  static bool usesDoubleOnPurpose(SourceFacts &Source) {
    return llvm::any_of(Source.extensionUses(),
                        [](const ExtensionUse &Use) {
                          return Use.Needs->Extension == "cl_khr_fp64";
                        }) ||
           llvm::any_of(
               Source.parsed().pragmas(), [&](const ExtensionPragma &Pragma) {
                 return Pragma.Enables && Source.isUserCode(Pragma.At) &&
                        StringRef(Pragma.Name).ends_with("_fp64");
               });
  }

  /// Empty if a constant such as DBL_EPSILON has no float twin of equal value.
  static std::string floatSpelling(StringRef Token) {
    if (Token.starts_with("M_"))
      return (Token + "_F").str();
    return llvm::isDigit(Token.front()) || Token.front() == '.'
               ? (Token + "f").str()
               : "";
  }

  void report(ArrayRef<const FloatingLiteral *> Literals, bool MayBeDouble,
              const SourceFacts &Source, Reporter &Report) {
    const SourceManager &Sources = Source.context().getSourceManager();
    std::vector<std::string> Tokens;
    std::vector<std::string> Better;
    std::vector<std::optional<Edit>> Edits;
    bool IsSafe = true;
    for (const FloatingLiteral *Literal : Literals) {
      SourceLocation Written = Source.writtenAt(Literal->getLocation());
      Tokens.push_back(Source.parsed().locator().textOf(Written));
      std::string Spelling = floatSpelling(Tokens.back());
      // Written in a macro's body, it is not the text at the macro's use.
      bool IsInPlace = Written == Sources.getFileLoc(Literal->getLocation());
      Edits.push_back(
          IsInPlace && !Spelling.empty()
              ? Source.editor().replace(Literal->getSourceRange(), Spelling)
              : std::nullopt);
      if (!Spelling.empty())
        Better.push_back("'" + Spelling + "'");
      IsSafe &= (!MayBeDouble || isExactInFloat(Literal)) &&
                llvm::all_of(Expansions[Written], [&](const Expr *Copy) {
                  return Offending.contains(Copy);
                });
    }
    Finding &Found = Report.warn(
        Source.locate(*Literals.front()),
        "'{0}' is a double, in a program that otherwise needs only float",
        Tokens.front());
    Source.noteMacro(Found, Literals.front()->getLocation());
    if (Better.empty())
      Found.note(Found.At, "define it as a float, or cast it to one");
    else
      Found
          .note(Found.Notes.empty() ? Found.At : Found.Notes.back().At,
                "write {0}", listed(Better))
          .fix(IsSafe ? Safety::Safe : Safety::Suggested, Edits);
    for (const FloatingLiteral *Literal : Literals)
      for (const Expr *Copy :
           Expansions[Source.writtenAt(Literal->getLocation())])
        Found.supersedes(Source.locate(*Copy), "double precision constant")
            .supersedes(Source.locate(*Copy), "increases floating-point");
  }

  bool FloatHasAlias = false;
  llvm::DenseSet<const Expr *> Seen, Offending;
  /// The literals of each expression that is to be reported.
  std::vector<SmallVector<const FloatingLiteral *>> Groups;
  /// By where it is written, each copy that macros have made of a literal.
  llvm::DenseMap<SourceLocation, SmallVector<const FloatingLiteral *, 1>>
      Expansions;
};

const RegisterRule<ImplicitDouble>
    Entry("implicit-double", RuleGroup::Portability,
          "a double literal that pulls float arithmetic into double");

} // namespace
} // namespace clcheck
