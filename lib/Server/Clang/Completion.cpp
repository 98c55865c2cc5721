#include "Frontend/ParsedProgram.h"
#include "Server/Clang/Spelling.h"
#include "Server/Positions.h"
#include "Server/Queries.h"
#include "Support/Json.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/CodeCompleteConsumer.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;
namespace json = llvm::json;

namespace clcheck {

namespace {

using ItemKind = llvm::lsp::CompletionItemKind;

struct Offers {
  std::vector<llvm::lsp::CompletionItem> Items;
  llvm::lsp::SignatureHelp Help;
};

class Collector final : public CodeCompleteConsumer {
public:
  Collector(const CodeCompleteOptions &Options, Offers &Into)
      : CodeCompleteConsumer(Options), Into(Into) {}

  void ProcessCodeCompleteResults(Sema &Semantics,
                                  CodeCompletionContext Context,
                                  CodeCompletionResult *Results,
                                  unsigned Count) override;
  void ProcessOverloadCandidates(Sema &Semantics, unsigned Argument,
                                 OverloadCandidate *Candidates, unsigned Count,
                                 SourceLocation, bool) override;
  CodeCompletionAllocator &getAllocator() override {
    return Unit.getAllocator();
  }
  CodeCompletionTUInfo &getCodeCompletionTUInfo() override { return Unit; }

private:
  void add(StringRef Label, ItemKind Kind, StringRef Detail, unsigned Priority);
  void addComponents(unsigned Lanes);

  Offers &Into;
  CodeCompletionTUInfo Unit{std::make_shared<GlobalCodeCompletionAllocator>()};
  llvm::StringSet<> Seen;
};

} // namespace

void Collector::add(StringRef Label, ItemKind Kind, StringRef Detail,
                    unsigned Priority) {
  // A built-in has dozens of overloads.
  if (!Label.empty() && Seen.insert(Label).second)
    Into.Items
        .emplace_back(
            jsonText(Label), Kind,
            jsonText(llvm::formatv("{0,0+3}{1}", Priority, Label).str()))
        .detail = jsonText(Detail);
}

/// Clang offers nothing after a vector.
void Collector::addComponents(unsigned Lanes) {
  StringRef Letters = StringRef("xyzw").take_front(Lanes <= 4 ? Lanes : 0);
  for (size_t Begin = 0; Begin < Letters.size(); ++Begin)
    for (size_t Length = 1; Begin + Length <= Letters.size(); ++Length)
      add(Letters.substr(Begin, Length), ItemKind::Field, "", Length);
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    add("s" + llvm::utohexstr(Lane, /*LowerCase=*/true), ItemKind::Field, "",
        5);
  for (StringRef Half : {"lo", "hi", "even", "odd"})
    add(Half, ItemKind::Field, "", 6);
}

void Collector::ProcessCodeCompleteResults(Sema &Semantics,
                                           CodeCompletionContext Context,
                                           CodeCompletionResult *Results,
                                           unsigned Count) {
  if (QualType Base = Context.getBaseType(); !Base.isNull())
    if (const auto *Vector = Base->getAs<VectorType>())
      addComponents(Vector->getNumElements());
  for (const CodeCompletionResult &Next : ArrayRef(Results, Count)) {
    std::string Storage;
    StringRef Name = Next.getOrderedName(Storage);
    if (Next.Hidden || (Name.starts_with("__") &&
                        Next.Kind != CodeCompletionResult::RK_Keyword &&
                        !Name.starts_with("__opencl_c_")))
      continue;
    if (Next.Kind != CodeCompletionResult::RK_Declaration) {
      ItemKind Kind = Next.Kind == CodeCompletionResult::RK_Macro
                          ? ItemKind::Constant
                          : ItemKind::Keyword;
      add(Name,
          Context.getKind() == CodeCompletionContext::CCC_IncludedFile
              ? ItemKind::File
              : Kind,
          "", Next.Priority);
    } else if (const auto *Function =
                   dyn_cast<FunctionDecl>(Next.Declaration)) {
      if (!Seen.contains(Name))
        add(Name, ItemKind::Function, signatureOf(*Function).label,
            Next.Priority);
    } else if (const auto *Value = dyn_cast<ValueDecl>(Next.Declaration)) {
      ItemKind Kind =
          isa<FieldDecl>(Value) ? ItemKind::Field : ItemKind::Variable;
      add(Name, isa<EnumConstantDecl>(Value) ? ItemKind::EnumMember : Kind,
          spelling(Value->getType(), "", Semantics.getASTContext()),
          Next.Priority);
    } else {
      add(Name, ItemKind::Struct, "", Next.Priority);
    }
  }
  // Clang's list of keywords is C's.
  if (Seen.contains("const"))
    for (StringRef Word : {"kernel", "global", "local", "constant", "private",
                           "read_only", "write_only"})
      for (StringRef Prefix : {"", "__"})
        add((Prefix + Word).str(), ItemKind::Keyword, "", CCP_Keyword);
}

void Collector::ProcessOverloadCandidates(Sema &, unsigned Argument,
                                          OverloadCandidate *Candidates,
                                          unsigned Count, SourceLocation,
                                          bool) {
  // The innermost call comes first.
  if (!Into.Help.signatures.empty())
    return;
  Into.Help.activeParameter = static_cast<int>(Argument);
  for (const OverloadCandidate &Next : ArrayRef(Candidates, Count))
    if (Next.getFunction())
      Into.Help.signatures.push_back(signatureOf(*Next.getFunction()));
}

static Offers offersAt(const Question &Asked, Declarations Builtins) {
  // Clang completes from the start of the word, and the editor filters.
  size_t Start = Asked.Offset;
  while (Start > 0 && isWordCharacter(Asked.Text.text()[Start - 1]))
    --Start;
  auto [Line, Column] = Asked.Text.placeOf(Start);
  CodeCompleteOptions Options;
  Options.IncludeMacros = Builtins == Declarations::Complete;
  Offers Found;
  ParsedProgram::complete(Asked.Within.Source, Asked.Device, Builtins,
                          {Asked.File, Line, Column},
                          std::make_unique<Collector>(Options, Found));
  return Found;
}

json::Value completionAt(const Question &Asked) {
  StringRef Before = Asked.Text.text().take_front(Asked.Offset);
  while (!Before.empty() && isWordCharacter(Before.back()))
    Before = Before.drop_back();
  // Only the full headers list the built-ins, and members need none.
  bool IsMember = Before.ends_with(".") || Before.ends_with("->");
  if (!IsMember && Asked.Offset == Before.size() && Before.ends_with(">"))
    return json::Array();
  Offers Found = offersAt(Asked, IsMember ? Declarations::OnDemand
                                          : Declarations::Complete);
  for (llvm::lsp::CompletionItem &Item : Found.Items)
    Item.kind = Asked.Editor.known(Item.kind, Item.kind == ItemKind::Struct
                                                  ? ItemKind::Class
                                                  : ItemKind::Value);
  return Found.Items;
}

json::Value signatureHelpAt(const Question &Asked) {
  Offers Found = offersAt(Asked, Declarations::OnDemand);
  if (Found.Help.signatures.empty())
    return nullptr;
  if (!Asked.Editor.TakesLabelOffsets)
    for (llvm::lsp::SignatureInformation &Signature : Found.Help.signatures)
      for (llvm::lsp::ParameterInformation &Parameter : Signature.parameters)
        Parameter.labelOffsets.reset();
  return Found.Help;
}

} // namespace clcheck
