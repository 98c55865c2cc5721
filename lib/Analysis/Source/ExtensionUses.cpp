#include "Analysis/Source/ExtensionUses.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace clcheck {

namespace {

class UseFinder final : public SyntaxListener {
public:
  explicit UseFinder(const SourceFacts &Source)
      : Source(Source), Version(Source.languageVersion()) {}

  void onDecl(const Decl &Declared) override;
  void onStmt(const Stmt &Node) override;
  void onDiagnostic(const CompilerDiagnostic &Said);

  std::vector<ExtensionUse> Uses;

private:
  void add(const Facility *Needs, SourceLocation At, const Twine &What,
           StringRef Keyword) {
    if (Needs && Source.isUserCode(At))
      Uses.push_back(
          {Needs, At, What.str(), Keyword.str(), Source.currentFunction()});
  }
  void add(StringRef Capability, SourceLocation At, const Twine &What,
           StringRef Keyword) {
    add(facilityNamed(Capability), At, What, Keyword);
  }
  void addName(StringRef Name, SourceLocation At) {
    add(facilityProviding(Name), At, "'" + Name + "'", Name);
  }

  void checkType(QualType Type, SourceLocation At);
  void checkImage(const BuiltinType &Image, SourceLocation At);
  void checkCall(StringRef Name, ArrayRef<const Expr *> Arguments,
                 SourceLocation At);
  void checkAtom(StringRef Name, QualType Pointee, SourceLocation At);
  void checkStore(const Expr &Target);

  const SourceFacts &Source;
  unsigned Version;
};

} // namespace

/// Such as "__write_only image3d_t".
static StringRef spelling(const BuiltinType &Type) {
  return Type.getName(PrintingPolicy(LangOptions()));
}

void UseFinder::checkImage(const BuiltinType &Image, SourceLocation At) {
  auto [Access, Name] = spelling(Image).split(' ');
  addName(Name, At);
  if (Access == "__read_write")
    add("__opencl_c_read_write_images", At, "a read_write image", "read_write");
  if (Access != "__read_only" && Name == "image3d_t")
    add("cl_khr_3d_image_writes", At, "writing to a 3D image", "image3d_t");
}

void UseFinder::checkType(QualType Type, SourceLocation At) {
  if (Type.isNull())
    return;
  while (Type->isAnyPointerType() || Type->isArrayType() ||
         Type->isReferenceType())
    Type = Type->isReferenceType()
               ? Type->getPointeeType()
               : QualType(Type->getPointeeOrArrayElementType(), 0);
  if (const auto *Atomic = Type->getAs<AtomicType>()) {
    Type = Atomic->getValueType();
    if (Source.context().getTypeSize(Type) == 64)
      for (StringRef Needs :
           {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"})
        add(Needs, At, "a 64-bit atomic type", "atomic_");
  }
  const auto *Vector = Type->getAs<VectorType>();
  std::string Lanes = Vector ? std::to_string(Vector->getNumElements()) : "";
  if (Vector)
    Type = Vector->getElementType();
  if (Type->isDoubleType())
    add("cl_khr_fp64", At, "'double" + Lanes + "'", "double");
  // Pointers to half are core, and Clang itself reports scalar values.
  else if (Vector && Type->isHalfType())
    add("cl_khr_fp16", At, "'half" + Lanes + "'", "half");
  else if (Type->isImageType())
    checkImage(*Type->castAs<BuiltinType>(), At);
}

void UseFinder::onDecl(const Decl &Declared) {
  // A typedef alone uses nothing; headers define "real" for either precision.
  const auto *Typed = dyn_cast<DeclaratorDecl>(&Declared);
  if (!Typed || !Typed->getTypeSourceInfo())
    return;
  const auto *Function = dyn_cast<FunctionDecl>(Typed);
  SourceLocation At = Typed->getTypeSpecStartLoc();
  checkType(Function ? Function->getReturnType() : Typed->getType(),
            At.isValid() ? At : Typed->getLocation());
}

void UseFinder::checkAtom(StringRef Name, QualType Pointee, SourceLocation At) {
  if (!Pointee->isIntegerType())
    return;
  StringRef Operation = Name.drop_front(strlen("atom_"));
  StringRef Tier =
      llvm::is_contained({"min", "max", "and", "or", "xor"}, Operation)
          ? "extended"
          : "base";
  if (Source.context().getTypeSize(Pointee) == 64) {
    add(("cl_khr_int64_" + Tier + "_atomics").str(), At,
        "'" + Name + "' on a 64-bit value", Name);
    return;
  }
  StringRef Space =
      Pointee.getAddressSpace() == LangAS::opencl_local ? "local" : "global";
  add(("cl_khr_" + Space + "_int32_" + Tier + "_atomics").str(), At,
      "'" + Name + "'", Name);
}

void UseFinder::checkCall(StringRef Name, ArrayRef<const Expr *> Arguments,
                          SourceLocation At) {
  addName(Name, At);
  if (Arguments.empty())
    return;
  QualType First = Arguments[0]->IgnoreParenImpCasts()->getType();
  if (Name.starts_with("atom_") && First->isPointerType())
    checkAtom(Name, First->getPointeeType(), At);
  if (Name.starts_with("atom_") && First->isArrayType())
    checkAtom(Name, Source.context().getBaseElementType(First), At);

  if (Name.starts_with("write_image") && First->isImageType()) {
    if (spelling(*First->castAs<BuiltinType>()).ends_with("image3d_t"))
      add("cl_khr_3d_image_writes", At, "writing to a 3D image", Name);
    if (Arguments.size() == 4)
      add("cl_khr_mipmap_image_writes", At, "writing to a mipmap level", Name);
  }
  if (Name.starts_with("read_image") && Arguments.size() >= 4)
    add("cl_khr_mipmap_image", At, "reading a mipmap level", Name);

  // Without explicit arguments, C11 atomics are sequentially consistent on
  // the whole device. Fences have acquire and release without the feature.
  if (!First->isPointerType() || !First->getPointeeType()->isAtomicType() ||
      Name == "atomic_init")
    return;
  if (!Name.ends_with("_explicit"))
    add("__opencl_c_atomic_order_seq_cst", At, "'" + Name + "'", Name);
  size_t ScopePosition = 3;
  if (Name.contains("compare_exchange"))
    ScopePosition = 5;
  else if (Name.contains("_load") || Name.contains("_flag_"))
    ScopePosition = 2;
  if (Arguments.size() <= ScopePosition)
    add("__opencl_c_atomic_scope_device", At, "'" + Name + "' without a scope",
        Name);
  for (const Expr *Argument : Arguments)
    if (const auto *Named = dyn_cast<DeclRefExpr>(Argument->IgnoreParenCasts()))
      if (llvm::is_contained({"memory_order_acquire", "memory_order_release",
                              "memory_order_acq_rel"},
                             Named->getDecl()->getNameAsString()))
        add("__opencl_c_atomic_order_acq_rel", Named->getLocation(),
            "'" + Named->getDecl()->getName() + "'", "memory_order");
}

/// OpenCL C 1.0 forbids narrow stores through pointers, into arrays and into
/// members, in every address space. Plain variables are fine.
void UseFinder::checkStore(const Expr &Target) {
  const Expr *Place = Target.IgnoreParens();
  while (const auto *Lane = dyn_cast<ExtVectorElementExpr>(Place)) {
    if (Lane->isArrow())
      break;
    Place = Lane->getBase()->IgnoreParens();
  }
  QualType Type = Target.getType();
  if (isa<DeclRefExpr>(Place) || Place->containsErrors() ||
      Type->isBooleanType() ||
      !(Type->isArithmeticType() || Type->isVectorType()) ||
      Source.context().getTypeSize(Place->getType()) >= 32)
    return;
  add("cl_khr_byte_addressable_store", Target.getBeginLoc(),
      llvm::formatv("a store of {0} bits", Source.context().getTypeSize(Type)),
      "byte_addressable");
}

void UseFinder::onStmt(const Stmt &Node) {
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Node)) {
    checkType(Cast->getTypeAsWritten(), Cast->getBeginLoc());
  } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Node)) {
    checkType(Literal->getType(), Literal->getBeginLoc());
  } else if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && Callee->getIdentifier() && Source.isBuiltin(*Callee))
      checkCall(Callee->getName(), {Call->getArgs(), Call->getNumArgs()},
                Call->getBeginLoc());
  } else if (const auto *Failed = dyn_cast<RecoveryExpr>(&Node)) {
    ArrayRef<const Expr *> Parts = Failed->subExpressions();
    if (const auto *Name =
            Parts.empty() ? nullptr : dyn_cast<UnresolvedLookupExpr>(Parts[0]))
      if (llvm::all_of(Name->decls(), [&](const Decl *Found) {
            return Source.isBuiltin(*Found);
          }))
        checkCall(Name->getName().getAsString(), Parts.drop_front(),
                  Name->getBeginLoc());
  } else if (const auto *Named = dyn_cast<DeclRefExpr>(&Node)) {
    if (isa<EnumConstantDecl>(Named->getDecl()) &&
        Source.isBuiltin(*Named->getDecl()))
      addName(Named->getDecl()->getName(), Named->getLocation());
  } else if (Version < 110) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&Node);
        Binary && Binary->isAssignmentOp())
      checkStore(*Binary->getLHS());
    if (const auto *Unary = dyn_cast<UnaryOperator>(&Node);
        Unary && Unary->isIncrementDecrementOp())
      checkStore(*Unary->getSubExpr());
  }
}

void UseFinder::onDiagnostic(const CompilerDiagnostic &Said) {
  add(Said.Lacks.Of, Said.At, Said.Lacks.What, Said.Lacks.Keyword);
}

std::vector<ExtensionUse> findExtensionUses(const SourceFacts &Source) {
  UseFinder Finder(Source);
  Source.traverse(Finder);
  for (const CompilerDiagnostic &Said : Source.parsed().diagnostics())
    Finder.onDiagnostic(Said);
  llvm::stable_sort(Finder.Uses,
                    [&](const ExtensionUse &Left, const ExtensionUse &Right) {
                      return Source.isBefore(Left.At, Right.At);
                    });
  return std::move(Finder.Uses);
}

const ExtensionPragma *governingPragma(const ExtensionUse &Use,
                                       const SourceFacts &Source) {
  for (const ExtensionPragma &Pragma :
       llvm::reverse(Source.parsed().pragmas())) {
    // The specification gives "all : enable" no effect.
    bool Applies = Pragma.Name == Use.Needs->Extension ||
                   (Pragma.Enables ? Pragma.Name == Use.Needs->Alternative
                                   : Pragma.Name == "all");
    if (Applies && Source.isUserCode(Pragma.At) &&
        Source.isBefore(Pragma.At, Use.At))
      return &Pragma;
  }
  return nullptr;
}

} // namespace clcheck
