#include "Analysis/Source/BuiltinRanges.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace clcheck {
namespace {

/// One conversion of a format, such as %5.2v4hlf.
struct Conversion {
  StringRef Whole, Flags, Width, Precision, Vector, Length, Letter;

  bool isOneOf(StringRef Letters) const { return Letters.contains(Letter); }
  bool isInteger() const { return isOneOf("diouxX"); }
  bool isFloat() const { return isOneOf("aAeEfFgG"); }

  /// Why it is undefined whatever the argument; empty if it is not.
  std::string problem() const {
    if (Letter.empty() || !(isInteger() || isFloat() || isOneOf("csp")))
      return "is not a conversion that OpenCL knows";
    if (Width == "*" || Precision == ".*")
      return "uses '*', which OpenCL's printf lacks";
    if (llvm::is_contained({"ll", "j", "z", "t", "L"}, Length))
      return ("uses the length modifier '" + Length +
              "', which OpenCL reserves")
          .str();
    bool IsNumber = isInteger() || isFloat();
    if (!Vector.empty() &&
        (!IsNumber ||
         !llvm::is_contained({"v2", "v3", "v4", "v8", "v16"}, Vector)))
      return "names no vector type";
    if (!Vector.empty() && Length.empty())
      return "lacks the length modifier that a vector needs";
    if (!Length.empty() && (Vector.empty() ? !isInteger() || Length == "hl"
                                           : isFloat() && Length == "hh"))
      return ("cannot take the length modifier '" + Length + "'").str();
    if ((!Precision.empty() && isOneOf("cp")) ||
        (Flags.contains('0') && !IsNumber) ||
        (Flags.contains('#') && !isFloat() && !isOneOf("oxX")))
      return "has a flag or precision that is undefined for it";
    return "";
  }
};

/// A value's type, as far as printf tells types apart. Signs do not count:
/// printing an int with %x is common and harmless.
struct Printed {
  unsigned Lanes = 1;
  QualType Scalar;
  uint64_t Bits = 0;

  Printed(QualType Type, const ASTContext &Context) : Scalar(Type) {
    if (const auto *Vector = Type->getAs<VectorType>()) {
      Lanes = Vector->getNumElements();
      Scalar = Vector->getElementType();
    }
    if (Scalar->isArithmeticType())
      Bits = Context.getTypeSize(Scalar);
  }

  std::string vector() const {
    return Lanes > 1 ? "v" + llvm::utostr(Lanes) : "";
  }
  StringRef length() const {
    if (Lanes == 1)
      return Scalar->isIntegerType() && Bits == 64 ? "l" : "";
    return Bits == 8 ? "hh" : Bits == 16 ? "h" : Bits == 32 ? "hl" : "l";
  }

  bool suits(const Conversion &Given) const {
    if (Given.isOneOf("sp"))
      return Scalar->isPointerType();
    bool IsShortened = Lanes == 1 && length().empty() && Given.Length != "l";
    return Bits && Bits <= 64 && Scalar->isFloatingType() == Given.isFloat() &&
           Given.Vector == vector() &&
           (Given.Length == length() || IsShortened);
  }

  /// The conversion nearest to Given that suits; empty if there is none.
  std::string nearest(const Conversion &Given) const {
    if (!Bits || Bits > 64 || Given.Whole.contains('*'))
      return Scalar->isPointerType() ? "%p" : "";
    StringRef Letter = Scalar->isUnsignedIntegerType() ? "u" : "d";
    if (Scalar->isFloatingType())
      Letter = "f";
    if (Scalar->isFloatingType() ? Given.isFloat() : Given.isOneOf("oxX"))
      Letter = Given.Letter;
    return ("%" + Given.Flags + Given.Width + Given.Precision + vector() +
            length() + Letter)
        .str();
  }
};

/// A printf call that the specification leaves undefined. Clang checks formats
/// against C's printf, which allows more.
class PrintfFormat final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source,
                 Reporter &Report) override {
    if (Source.builtinCalledBy(Node) != "printf")
      return;
    const auto &Call = cast<CallExpr>(Node);
    const StringLiteral *Format =
        Call.getNumArgs() ? literalOf(*Call.getArg(0)) : nullptr;
    if (!Format || Call.containsErrors() || Call.isInstantiationDependent())
      return;
    const llvm::Regex Pattern("%([-+ #0]*)([*]|[0-9]*)([.][*]|[.][0-9]*)?"
                              "(v[0-9]+)?(hh|hl|ll|[hljztL])?([!-~]?)");
    StringRef Rest = Format->getString().split('\0').first;
    unsigned Next = 1;
    for (SmallVector<StringRef, 8> Parts; Pattern.match(Rest, &Parts);) {
      Rest = Rest.substr(Parts[0].end() - Rest.begin());
      if (Parts[0] == "%%")
        continue;
      Conversion Given{Parts[0], Parts[1], Parts[2], Parts[3],
                       Parts[4], Parts[5], Parts[6]};
      // From OpenCL C 3.1 on these are for size_t and ptrdiff_t, of 64 bits
      // here.
      if (Source.languageVersion() >= 310 && Given.Vector.empty() &&
          (Given.Length == "z" || Given.Length == "t"))
        Given.Length = "l";
      const Expr *Argument =
          Next < Call.getNumArgs() ? Call.getArg(Next++) : nullptr;
      // After one mistake, the other arguments may be out of step.
      if (Finding *Found = check(Given, Argument, Call, Source, Report))
        return claimCall(*Found, Call, *Format, Source);
    }
  }

private:
  static const StringLiteral *literalOf(const Expr &Format) {
    const Expr *Node = Format.IgnoreParenCasts();
    if (const auto *Named = dyn_cast<DeclRefExpr>(Node))
      if (const auto *Held = dyn_cast<VarDecl>(Named->getDecl()))
        if (Held->getType()->isArrayType() && Held->getInit())
          Node = Held->getInit()->IgnoreParenCasts();
    const auto *Literal = dyn_cast<StringLiteral>(Node);
    return Literal && Literal->getCharByteWidth() == 1 ? Literal : nullptr;
  }

  /// A constant pointer may hold a literal once its helper is inlined.
  static bool mayBeLiteral(const Expr &Text) {
    return Text.getType()->getPointeeType().getAddressSpace() ==
           LangAS::opencl_constant;
  }

  static Finding *check(const Conversion &Given, const Expr *Argument,
                        const CallExpr &Call, const SourceFacts &Source,
                        Reporter &Report) {
    std::string Problem = Given.problem();
    if (Problem.empty() && !Argument)
      Problem = "has no argument";
    Location At = Source.locate(Problem.empty() ? *Argument : *Call.getArg(0));
    if (!Argument)
      return &Report.warn(At, "'{0}' {1}", Given.Whole, Problem);
    const Expr &Written = *Argument->IgnoreImpCasts();
    Printed Passed(Argument->getType(), Source.context());
    if (Problem.empty() && Passed.suits(Given))
      return Given.Letter != "s" || mayBeLiteral(*Argument)
                 ? nullptr
                 : &Report.warn(At, "'{0}' prints only string literals",
                                Given.Whole);
    if (Problem.empty())
      Problem = "does not match an argument of type '" +
                Source.nameOf(Written.getType()) + "'";
    Finding &Found = Report.warn(At, "'{0}' {1}", Given.Whole, Problem);
    std::string Better = Given.Letter.empty() ? "" : Passed.nearest(Given);
    if (!Better.empty() && Better != Given.Whole)
      Found.note(At, "write '{0}'{1}", Better,
                 isSizeType(Written.getType())
                     ? ", and cast the argument to ulong"
                     : "");
    return &Found;
  }

  static void claimCall(Finding &Found, const CallExpr &Call,
                        const StringLiteral &Format,
                        const SourceFacts &Source) {
    SmallVector<SourceLocation> Places(Format.tokloc_begin(),
                                       Format.tokloc_end());
    for (const Expr *Argument : Call.arguments())
      Places.push_back(Argument->getBeginLoc());
    for (SourceLocation Place : Places)
      for (StringRef Keyword :
           {"format spec", "format string", "conversion specifier",
            "conversions than", "field width", "field precision"})
        Found.supersedes(Source.locate(Place), Keyword);
  }
};

const RegisterRule<PrintfFormat>
    Entry("printf-format", RuleGroup::Correctness,
          "a printf format that is undefined for its arguments");

} // namespace
} // namespace clcheck
