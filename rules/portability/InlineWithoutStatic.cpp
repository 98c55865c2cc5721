#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Frontend/Lowering.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {
namespace {

/// In C99, a plain inline definition provides no function to call. The program
/// links only while the compiler chooses to inline every call.
class InlineWithoutStatic final : public Rule {
public:
  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    if (Source.parsed().source().language().IsCpp)
      return;
    std::optional<FunctionSet> Called;
    // Where a macro supplies the keyword, that macro is the one fault.
    llvm::DenseSet<SourceLocation> Macros;
    // So is a file's habit of leaving 'static' out, as far as one fix mends it.
    llvm::MapVector<std::pair<FileID, unsigned>,
                    SmallVector<const FunctionDecl *>>
        ByFile;
    for (const FunctionDecl *Function : Source.functions()) {
      if (!lacksDefinition(*Function))
        continue;
      Source.keep(Function);
      if (!Called)
        Called = reachableFrom(Source.kernels());
      SourceLocation Written = Source.writtenAt(Function->getBeginLoc());
      if (Called->contains(Function) && Macros.insert(Written).second)
        ByFile[{Source.context().getSourceManager().getFileID(Written),
                llvm::is_contained(editsFor(*Function, Source), std::nullopt)}]
            .push_back(Function);
    }
    for (const auto &Helpers : llvm::make_second_range(ByFile))
      report(Helpers, Source, Report);
  }

private:
  static bool lacksDefinition(const FunctionDecl &Function) {
    return Function.isInlined() && !Function.isInvalidDecl() &&
           Function.isExternallyVisible() && !isKernel(Function) &&
           !Function.hasAttr<AlwaysInlineAttr>() &&
           !Function.isInlineDefinitionExternallyVisible();
  }

  /// In another build, a macro among the specifiers may bring a storage class,
  /// or an #if an earlier prototype.
  static bool canBeMadeStatic(const FunctionDecl &Declared,
                              const SourceFacts &Source) {
    const SourceManager &Sources = Source.context().getSourceManager();
    SourceLocation Begin = Declared.getBeginLoc();
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Begin);
    StringRef Before =
        Sources.getBufferData(File).take_front(Offset).rtrim(" \t");
    return Begin.isFileID() &&
           Declared.getLexicalDeclContext()->isFileContext() &&
           (Before.empty() ||
            !(llvm::isAlnum(Before.back()) || Before.back() == '_')) &&
           StringRef(Source.parsed().locator().textOf(
                         {Begin, Declared.getLocation()}))
               .contains("inline") &&
           llvm::none_of(Source.parsed().skippedCode(), [&](SourceRange Lines) {
             return Source.isBefore(Lines.getBegin(), Begin) &&
                    Lexer::getSourceText(CharSourceRange::getCharRange(Lines),
                                         Sources,
                                         Source.context().getLangOpts())
                        .contains(Declared.getName());
           });
  }

  static std::vector<std::optional<Edit>> editsFor(const FunctionDecl &Function,
                                                   const SourceFacts &Source) {
    std::vector<std::optional<Edit>> Edits;
    for (const FunctionDecl *Declared : Function.redecls())
      Edits.push_back(
          canBeMadeStatic(*Declared, Source)
              ? Source.editor().insertBefore(Declared->getBeginLoc(), "static ")
              : std::nullopt);
    return Edits;
  }

  static void report(ArrayRef<const FunctionDecl *> Helpers,
                     const SourceFacts &Source, Reporter &Report) {
    const FunctionDecl &Function = *Helpers.front();
    Finding &Found = Report.warn(
        Source.locate(Function.getLocation(), Function.getLocation()),
        "'{0}' is 'inline' without 'static', so it fails to link wherever a "
        "call is not inlined",
        Function.getName());
    Source.noteMacro(Found, Function.getBeginLoc());
    Location At = Found.Notes.empty() ? Found.At : Found.Notes.back().At;
    std::vector<std::string> Others;
    for (const FunctionDecl *Next : Helpers.drop_front()) {
      Others.push_back("'" + Next->getNameAsString() + "'");
      Found.Anchors.push_back(Source.locate(Next->getLocation()));
    }
    if (!Others.empty())
      Found.note(Source.locate(Helpers[1]->getLocation()), "so {0} {1}",
                 Others.size() > 1 ? "are" : "is", listed(Others));
    if (Source.languageVersion() < 120) {
      Found.note(At, "remove 'inline'; 'static' needs OpenCL C 1.2");
      return;
    }
    std::vector<std::optional<Edit>> Edits;
    for (const FunctionDecl *Helper : Helpers)
      llvm::append_range(Edits, editsFor(*Helper, Source));
    Found.note(At, "write 'static inline'").fix(Safety::Safe, Edits);
  }
};

const RegisterRule<InlineWithoutStatic>
    Entry("inline-without-static", RuleGroup::Portability,
          "an inline helper that has no definition to link against");

} // namespace
} // namespace clcheck
