#include "Analysis/Host/Signature.h"
#include "Analysis/Source/SourceFacts.h"
#include "Frontend/Lowering.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

/// The host's cl_float4 and its kin are unions whose first member is the array
/// s.
static const FieldDecl *lanesOf(const RecordDecl &Record) {
  const TypedefNameDecl *Alias = Record.getTypedefNameForAnonDecl();
  return Record.isUnion() && Alias && Alias->getName().starts_with("cl_") &&
                 !Record.field_empty() &&
                 Record.field_begin()->getType()->isArrayType()
             ? *Record.field_begin()
             : nullptr;
}

Layout layoutOf(QualType Type, const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Layout Result;
  Result.Name =
      Context.removeAddrSpaceQualType(Type).getUnqualifiedType().getAsString(
          Policy);
  if (Type->isIncompleteType() || Type->isFunctionType() ||
      !Type->isConstantSizeType())
    return Result;
  Result.Size = Context.getTypeSizeInChars(Type).getQuantity();
  auto Repeat = [&](Layout::Kind Is, QualType Element, uint64_t Count) {
    Result.Is = Is;
    Result.Count = Count;
    Result.Parts = {layoutOf(Element, Context)};
  };
  if (Type->isIntegralOrEnumerationType()) {
    Result.Is = Layout::Kind::Integer;
    Result.IsSigned = Type->isSignedIntegerType();
    Result.IsBoolean = Type->isBooleanType();
  } else if (Type->isRealFloatingType()) {
    Result.Is = Layout::Kind::Floating;
  } else if (const auto *Vector = Type->getAs<VectorType>()) {
    Repeat(Layout::Kind::Vector, Vector->getElementType(),
           Vector->getNumElements());
  } else if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    Repeat(Layout::Kind::Array, Array->getElementType(), Array->getZExtSize());
  } else if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    if (const FieldDecl *Lanes = lanesOf(*Record)) {
      Layout Inner = layoutOf(Lanes->getType(), Context);
      Inner.Name = Result.Name;
      Inner.Is = Layout::Kind::Vector;
      return Inner;
    }
    if (Record->isUnion() || Record->isInvalidDecl() ||
        (Class && Class->getNumBases()) ||
        llvm::any_of(Record->fields(), std::mem_fn(&FieldDecl::isBitField)))
      return Result;
    Result.Is = Layout::Kind::Struct;
    Result.At = Locator(Context.getSourceManager(), Context.getLangOpts())
                    .locate(Record->getLocation());
    for (const FieldDecl *Field : Record->fields()) {
      Layout &Part =
          Result.Parts.emplace_back(layoutOf(Field->getType(), Context));
      Part.Field = Field->getNameAsString();
      Part.Offset = Context.getFieldOffset(Field) / Context.getCharWidth();
    }
  }
  return Result;
}

namespace {

/// Tells what would be the same under any -D options.
class Certainty {
public:
  explicit Certainty(const SourceFacts &Source) : Source(Source) {
    for (SourceRange Lines : Source.parsed().skippedCode())
      if (Source.isUserCode(Lines.getBegin()))
        Skipped += textOf(Lines);
  }

  bool isSettled(SourceRange Written) const {
    return Written.getBegin().isFileID() && Written.getEnd().isFileID() &&
           !textOf(Written).contains('#') &&
           llvm::none_of(wordsIn(textOf(Written)), [&](StringRef Word) {
             return macroOf(Word) && isDefinedOtherwise(Word);
           });
  }
  bool isSettled(QualType Type) const;
  /// Whether code that #if leaves out has the name too.
  bool isDefinedOtherwise(StringRef Name) const {
    return llvm::is_contained(wordsIn(Skipped), Name) || isDefault(Name);
  }

private:
  StringRef textOf(SourceRange Span) const {
    return Lexer::getSourceText(CharSourceRange::getTokenRange(Span),
                                Source.context().getSourceManager(),
                                Source.context().getLangOpts());
  }
  static SmallVector<StringRef> wordsIn(StringRef Text) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Text, Words, " \t\r\n()[]{},;*=+-/<>!&|#");
    return Words;
  }
  const MacroInfo *macroOf(StringRef Name) const {
    Preprocessor &Lexed = Source.parsed().compiler().getPreprocessor();
    const MacroInfo *Macro = Lexed.getMacroInfo(Lexed.getIdentifierInfo(Name));
    return Macro && !Source.context().getSourceManager().isInSystemHeader(
                        Macro->getDefinitionLoc())
               ? Macro
               : nullptr;
  }
  /// A macro that -D gives, or may give.
  bool isDefault(StringRef Name) const {
    const MacroInfo *Macro = macroOf(Name);
    return Macro && (!Source.isUserCode(Macro->getDefinitionLoc()) ||
                     Source.parsed().mentions(("ifndef " + Name).str()) ||
                     Source.parsed().mentions(("defined(" + Name).str()) ||
                     llvm::any_of(Macro->tokens(), [&](const Token &Next) {
                       return Next.getIdentifierInfo() &&
                              macroOf(Next.getIdentifierInfo()->getName());
                     }));
  }

  const SourceFacts &Source;
  std::string Skipped;
};

} // namespace

bool Certainty::isSettled(QualType Type) const {
  if (const auto *Alias = Type->getAs<TypedefType>()) {
    const TypedefNameDecl &Declared = *Alias->getDecl();
    return Source.isBuiltin(Declared) ||
           (!Declared.isInvalidDecl() && isSettled(Declared.getSourceRange()) &&
            !isDefinedOtherwise(Declared.getName()) &&
            isSettled(Declared.getUnderlyingType()));
  }
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return isSettled(Array->getElementType());
  const RecordDecl *Record = Type->getAsRecordDecl();
  return !Record ||
         (isSettled(Record->getSourceRange()) &&
          !isDefinedOtherwise(Record->getName()) &&
          llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
            return isSettled(Field->getType());
          }));
}

static KernelParameter describe(const ParmVarDecl &Declared,
                                const SourceFacts &Source,
                                const Certainty &Known) {
  KernelParameter Result{Declared.getNameAsString(),
                         Source.locate(Declared.getLocation())};
  QualType Type = Declared.getType();
  if (Type->isOpenCLSpecificType()) {
    Result.Is = KernelParameter::Kind::Handle;
    ImageAccess Access = clcheck::describe(Declared, Source.parsed()).Image;
    Result.IsReadOnlyImage = Access == ImageAccess::ReadOnly;
    Result.IsWriteOnlyImage = Access == ImageAccess::WriteOnly;
    return Result;
  }
  if (Type->isPointerType()) {
    Type = Type->getPointeeType();
    Result.Is = Type.getAddressSpace() == LangAS::opencl_local
                    ? KernelParameter::Kind::Local
                    : KernelParameter::Kind::Buffer;
  }
  if (Known.isSettled(Declared.getSourceRange()) && Known.isSettled(Type))
    Result.Holds = layoutOf(Type, Source.context());
  return Result;
}

std::vector<KernelSignature> signaturesIn(const SourceFacts &Source) {
  Certainty Known(Source);
  const SourceManager &Files = Source.context().getSourceManager();
  std::vector<KernelSignature> Found;
  for (const FunctionDecl *Kernel : Source.kernels()) {
    SourceLocation Body = Kernel->getBody()->getBeginLoc();
    // One macro may stand for several parameters.
    if (Kernel->isInvalidDecl() ||
        Known.isDefinedOtherwise(Kernel->getNameAsString()) ||
        Lexer::getSourceText(
            Files.getExpansionRange({Kernel->getLocation(), Body}), Files,
            Source.context().getLangOpts())
            .contains('#') ||
        llvm::any_of(Kernel->parameters(), [](const ParmVarDecl *Next) {
          return Next->isInvalidDecl() || Next->getLocation().isMacroID();
        }))
      continue;
    Found.push_back(
        {Kernel->getNameAsString(), Source.locate(Kernel->getLocation())});
    if (const auto *Required = Kernel->getAttr<ReqdWorkGroupSizeAttr>();
        Required && Known.isSettled(Required->getRange())) {
      auto Side = [&](const Expr *Written) {
        return Written->EvaluateKnownConstInt(Source.context()).getZExtValue();
      };
      Found.back().RequiredGroup = {Side(Required->getXDim()),
                                    Side(Required->getYDim()),
                                    Side(Required->getZDim())};
    }
    for (const ParmVarDecl *Next : Kernel->parameters())
      Found.back().Parameters.push_back(describe(*Next, Source, Known));
  }
  return Found;
}

} // namespace clcheck
