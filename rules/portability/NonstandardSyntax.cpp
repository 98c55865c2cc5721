#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {
namespace {

/// What Clang accepts and the specification does not. GNU C's extensions stay
/// quiet: projects that run on every vendor's driver use them.
class NonstandardSyntax final : public Rule {
public:
  void checkDecl(const Decl &Declared, SourceFacts &Source,
                 Reporter &Report) override {
    if (Declared.isImplicit() || Declared.isInvalidDecl())
      return;
    const TypeSourceInfo *Written = nullptr;
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(&Declared))
      Written = Alias->getTypeSourceInfo();
    else if (const auto *Typed = dyn_cast<DeclaratorDecl>(&Declared))
      Written = Typed->getTypeSourceInfo();
    checkType(Written, Source, Report);
    const auto *Field = dyn_cast<FieldDecl>(&Declared);
    if (Field && (Field->getType()->isIncompleteArrayType() ||
                  (Field->getType()->isConstantArrayType() &&
                   Source.context()
                       .getAsConstantArrayType(Field->getType())
                       ->isZeroSize())))
      warn(Field->getLocation(), "a flexible array member",
           "pass the elements in a buffer of their own", Source, Report);
  }

  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node))
      checkSubscript(*Element, Source, Report);
    else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Node))
      checkType(Cast->getTypeInfoAsWritten(), Source, Report);
    else if (isa<PredefinedExpr>(Node) && Source.languageVersion() < 120)
      warn(Node.getBeginLoc(), "a predefined identifier",
           "it needs -cl-std=CL1.2 or later", Source, Report);
  }

  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    for (const std::vector<const CallExpr *> &Cycle : Source.calls().cycles()) {
      Finding &Found = Report.warn(
          Source.locate(*Cycle.front()),
          "this call of '{0}' is recursive, which OpenCL does not allow",
          Cycle.front()->getDirectCallee()->getNameAsString());
      for (const CallExpr *Call : llvm::drop_begin(Cycle))
        Found.note(Source.locate(*Call), "it leads back through this call");
      Found.supersedes(Found.At, "ecursi");
    }
    if (Source.languageVersion() < 300 &&
        !Source.parsed().source().language().IsCpp)
      for (SourceLocation Name : Source.parsed().variadicMacros())
        if (Source.isUserCode(Name))
          warn(Name, "a variadic macro", "it needs -cl-std=CL3.0", Source,
               Report);
  }

private:
  /// Null if it has been reported, for another use of the same macro.
  Finding *warn(SourceLocation Token, StringRef What, StringRef Advice,
                const SourceFacts &Source, Reporter &Report) {
    Source.keep(Source.currentFunction());
    if (!Source.isUserCode(Source.writtenAt(Token)) ||
        !Reported.insert(Source.writtenAt(Token)).second)
      return nullptr;
    Finding &Found =
        Report.warn(Source.locate(Token, Token),
                    "{0} is not OpenCL C {1}, though Clang accepts it", What,
                    versionName(Source.languageVersion()));
    Source.noteMacro(Found, Token);
    return &Found.note(Found.At, "{0}", Advice);
  }

  /// Only where the keywords are written, not at each use of a typedef.
  void checkType(const TypeSourceInfo *Written, const SourceFacts &Source,
                 Reporter &Report) {
    for (TypeLoc Part = Written ? Written->getTypeLoc() : TypeLoc(); Part;
         Part = Part.getNextTypeLoc()) {
      const Type *Named = Part.getTypePtr();
      if (isa<ComplexType>(Named))
        warn(Part.getBeginLoc(), "a complex type", "use float2 or double2",
             Source, Report);
      const auto *Scalar = dyn_cast<BuiltinType>(Named);
      if (!Scalar || Part.getAs<QualifiedTypeLoc>())
        continue;
      if (Scalar->getKind() == BuiltinType::LongDouble)
        warn(Part.getBeginLoc(), "'long double'", "use double", Source, Report);
      if (Scalar->getKind() == BuiltinType::LongLong ||
          Scalar->getKind() == BuiltinType::ULongLong)
        warn(Part.getBeginLoc(), "'long long'",
             "it is reserved for 128 bits; 'long' always has 64", Source,
             Report);
    }
  }

  void checkSubscript(const ArraySubscriptExpr &Element,
                      const SourceFacts &Source, Reporter &Report) {
    const auto *Vector = Element.getLHS()->getType()->getAs<VectorType>();
    if (!Vector || Element.isValueDependent())
      return;
    Expr::EvalResult Lane;
    std::string Name;
    if (Element.getRHS()->EvaluateAsInt(Lane, Source.context()) &&
        Lane.Val.getInt().ult(Vector->getNumElements()))
      Name = Vector->getNumElements() <= 4
                 ? std::string(".") + "xyzw"[Lane.Val.getInt().getZExtValue()]
                 : ".s" + llvm::utohexstr(Lane.Val.getInt().getZExtValue(),
                                          /*LowerCase=*/true);
    Finding *Found =
        warn(Element.getRBracketLoc(), "a subscript on a vector",
             Name.empty() ? "store the vector in an array with vstoreN, and "
                            "index that"
                          : "write '" + Name + "'",
             Source, Report);
    if (!Found)
      return;
    Found->At = Found->Notes.back().At = Source.locate(Element);
    Editor &Edits = Source.editor();
    std::optional<Edit> Brackets =
        Edits.insertAfter(Element.getLHS()->getSourceRange(), Name);
    std::optional<Edit> End = Edits.insertAfter(Element.getSourceRange(), "");
    if (Name.empty() || !Brackets || !End || End->Offset <= Brackets->Offset)
      return;
    Brackets->Length = End->Offset - Brackets->Offset;
    Found->fix(Safety::Suggested, {Brackets});
  }

  llvm::DenseSet<SourceLocation> Reported;
};

const RegisterRule<NonstandardSyntax>
    Entry("nonstandard-syntax", RuleGroup::Portability,
          "what Clang accepts and the specification does not");

} // namespace
} // namespace clcheck
