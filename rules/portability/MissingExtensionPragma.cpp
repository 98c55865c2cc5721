#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace clcheck {
namespace {

/// The specification starts every extension disabled. Clang no longer checks
/// that, and other compilers still do.
class MissingExtensionPragma final : public Rule {
public:
  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    // One pragma mends every use that it would govern, so they are one fault.
    using Gap = std::pair<const Facility *, const ExtensionPragma *>;
    llvm::MapVector<Gap, llvm::SmallVector<const ExtensionUse *>> Gaps;
    for (const ExtensionUse &Use : Source.extensionUses()) {
      if (!needsPragma(*Use.Needs, Source))
        continue;
      const ExtensionPragma *Last = governingPragma(Use, Source);
      if (Last && Last->Enables)
        continue;
      Source.keep(Use.Within);
      Gaps[{Use.Needs, Last}].push_back(&Use);
    }
    for (const auto &[Missing, Uses] : Gaps)
      report(Uses, Missing.second, Source, Report);
  }

private:
  static bool needsPragma(const Facility &Used, const SourceFacts &Source) {
    unsigned Version = Source.languageVersion();
    // No pragma brings what the device lacks, and Intel's sub-groups need none.
    return Used.needsPragmaIn(Version) &&
           Used.isSupported(Source.profile(), Version) &&
           !(Used.Alternative == "cl_intel_subgroups" &&
             Source.profile().has(Used.Alternative));
  }

  static void report(llvm::ArrayRef<const ExtensionUse *> Uses,
                     const ExtensionPragma *Disabling, SourceFacts &Source,
                     Reporter &Report) {
    const ExtensionUse &First = *Uses.front();
    llvm::StringRef Extension = First.Needs->Extension;
    Finding &Found = Report.warn(
        Source.locate(First.At, First.At),
        "{0} needs '#pragma OPENCL EXTENSION {1} : enable'{2}", First.What,
        Extension,
        First.Needs->PragmaUntil == Facility::Never
            ? ""
            : " in OpenCL C " + versionName(Source.languageVersion()));
    for (const ExtensionUse *Use : Uses)
      Found.supersedes(Source.locate(Use->At), Use->Keyword)
          .supersedes(Source.locate(Use->At), Extension);
    if (Disabling) {
      Found.note(Source.locate(Disabling->At), "it was disabled here");
      return;
    }
    for (const ExtensionPragma &Pragma : Source.parsed().pragmas()) {
      if (!Pragma.Enables || !Source.isUserCode(Pragma.At))
        continue;
      if (Pragma.Name == Extension)
        Found.note(Source.locate(Pragma.At),
                   "this pragma comes too late; move it above the first use");
      else if (Pragma.Name == "all")
        Found.note(Source.locate(Pragma.At),
                   "'all' can only be disabled, so this enables nothing");
    }
    addPragma(First, Source, Found);
  }

  /// Just above the declaration, the pragma is under the same #if as the use.
  static void addPragma(const ExtensionUse &Use, const SourceFacts &Source,
                        Finding &Found) {
    clang::SourceLocation Begin;
    for (const clang::Decl *Next : Source.parsed().topLevelDecls())
      if (!Source.isBuiltin(*Next) &&
          !Source.isBefore(Use.At, Next->getBeginLoc()) &&
          !Source.isBefore(Next->getEndLoc(), Use.At) &&
          (Begin.isInvalid() || Source.isBefore(Next->getBeginLoc(), Begin)))
        Begin = Next->getBeginLoc();
    if (Begin.isInvalid())
      Begin = Use.At;
    const clang::SourceManager &Sources = Source.context().getSourceManager();
    auto [File, From] = Sources.getDecomposedExpansionLoc(Begin);
    auto [UseFile, To] = Sources.getDecomposedExpansionLoc(Use.At);
    std::string Name = Use.Needs->Extension.str();
    std::vector<std::string> Lines = {"#pragma OPENCL EXTENSION " + Name +
                                      " : enable"};
    // A use under an #if of its own, or from a macro or typedef that has one,
    // may be absent on a device without the extension.
    if (File != UseFile || Use.At.isMacroID() ||
        Sources.getBufferData(File).slice(From, To).contains('#') ||
        Source.parsed().mentions("def " + Name) ||
        Source.parsed().mentions("(" + Name))
      Lines = {"#ifdef " + Name, Lines.front(), "#endif"};
    Found.note(Source.locate(Begin), "add the pragma above this declaration")
        .fixHarmlessly({Source.editor().insertLinesAbove(Begin, Lines)});
  }
};

const RegisterRule<MissingExtensionPragma>
    Entry("missing-extension-pragma", RuleGroup::Portability,
          "an extension used without its pragma");

} // namespace
} // namespace clcheck
