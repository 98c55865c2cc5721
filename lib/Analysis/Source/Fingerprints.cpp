#include "Analysis/Source/Fingerprints.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/RuleSelection.h"
#include "Frontend/Lowering.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

Fingerprints::Fingerprints(SourceFacts &Source, const RuleSelection &Rules)
    : Source(Source) {
  const Program &Checked = Source.parsed().source();
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << llvm::join(Rules.names(), ",") << Checked.language().Standard
     << llvm::join(Checked.Options.Flags, " ") << Source.profile().Name;
  for (const Decl *Next : Source.context().getTranslationUnitDecl()->decls()) {
    if (Source.isBuiltin(*Next) || isa<FunctionDecl>(Next))
      continue;
    Next->print(OS);
    // #pragma pack leaves no trace in the text.
    if (const auto *Record = dyn_cast<RecordDecl>(Next);
        Record && Record->isCompleteDefinition() && !Record->isInvalidDecl())
      OS << Source.context().getTypeAlign(
          Source.context().getCanonicalTagType(Record));
  }
  Shared = hashOf(Text);
}

uint64_t Fingerprints::of(const FunctionDecl &Kernel) {
  const ASTContext &Context = Source.context();
  std::string All =
      llvm::formatv("{0} {1} {2}", Shared, Source.calls().to(Kernel).size(),
                    llvm::join(Source.launchFactsOf(Kernel).spelled(), " "));
  for (const FunctionDecl *Function : reachableFrom(&Kernel)) {
    auto [Entry, IsNew] = Functions.try_emplace(Function);
    if (IsNew) {
      // As it is written, and with its macros expanded.
      std::string Text = Lexer::getSourceText(
                             Context.getSourceManager().getExpansionRange(
                                 Function->getSourceRange()),
                             Context.getSourceManager(), Context.getLangOpts())
                             .str();
      llvm::raw_string_ostream OS(Text);
      Function->print(OS);
      Entry->second = hashOf(Text);
    }
    All += " " + llvm::utostr(Entry->second);
  }
  return hashOf(All);
}

} // namespace clcheck
