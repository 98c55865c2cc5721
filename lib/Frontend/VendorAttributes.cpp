#include "Frontend/VendorAttributes.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace clcheck {

static constexpr llvm::StringLiteral Name = "qcom_reqd_sub_group_size";

namespace {

/// Keeps the attribute as an annotation.
struct QualcommSubGroupSize final : ParsedAttrInfo {
  QualcommSubGroupSize() {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a literal.
    static constexpr Spelling Only[] = {{ParsedAttr::AS_GNU, Name.data()}};
    Spellings = Only;
    NumArgs = 1;
  }

  AttrHandling handleDeclAttribute(Sema &Checks, Decl *Kernel,
                                   const ParsedAttr &Written) const override {
    if (!Checks.getPreprocessor().isMacroDefined(("cl_" + Name).str())) {
      Checks.DiagnoseUnknownAttribute(Written);
      return AttributeNotApplied;
    }
    StringRef Size;
    if (!Checks.checkStringLiteralArgumentAttr(Written, 0, Size))
      return AttributeNotApplied;
    if (Size != "half" && Size != "full") {
      Checks.Diag(Written.getLoc(), diag::warn_attribute_type_not_supported)
          << Written << Size;
      return AttributeNotApplied;
    }
    Kernel->addAttr(AnnotateAttr::CreateImplicit(
        Checks.Context, (Name + Size).str(), nullptr, 0, Written.getRange()));
    return AttributeApplied;
  }
};

/// Qualcomm's hints to its compiler, which change nothing that lint looks at.
/// No extension is theirs, so that of the required size stands for the
/// compiler.
struct QualcommHint final : ParsedAttrInfo {
  QualcommHint() {
    static constexpr Spelling All[] = {
        {ParsedAttr::AS_GNU, "max_constant_size"},
        {ParsedAttr::AS_GNU, "qcom_max_concurrent_subgroups"},
        {ParsedAttr::AS_GNU, "qcom_wave_pair_mode"},
        {ParsedAttr::AS_GNU, "sub_group_uniform"}};
    Spellings = All;
    OptArgs = 1;
  }

  AttrHandling handleDeclAttribute(Sema &Checks, Decl *,
                                   const ParsedAttr &Written) const override {
    if (!Checks.getPreprocessor().isMacroDefined(("cl_" + Name).str()))
      Checks.DiagnoseUnknownAttribute(Written);
    return AttributeNotApplied;
  }
};

const ParsedAttrInfoRegistry::Add<QualcommSubGroupSize> Entry(Name, "");
const ParsedAttrInfoRegistry::Add<QualcommHint> Hints("qcom_hints", "");

} // namespace

uint64_t qualcommSubGroupSizeOf(const FunctionDecl &Kernel) {
  for (const auto *Kept : Kernel.specific_attrs<AnnotateAttr>())
    if (StringRef Size = Kept->getAnnotation(); Size.consume_front(Name))
      return Size == "half" ? 64 : 128;
  return 0;
}

} // namespace clcheck
