#include "Frontend/Comments.h"
#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Strings/HostTokens.h"
#include "Frontend/Strings/LiteralText.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/ModuleLoader.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;

namespace clcheck {

using Kind = HostToken::Kind;

static void addFile(const Program &File, bool IsIncluded, HostTokens &Into);

namespace {

/// Turns Clang's tokens, and the directives between them, into HostTokens.
class Collector final : public PPCallbacks {
public:
  Collector(const Program &File, bool IsIncluded, Preprocessor &Lexed,
            HostTokens &Into)
      : File(File), IsIncluded(IsIncluded), Lexed(Lexed), Into(Into) {}

  void add(const Token &Next);
  /// A string that only a macro holds is added as an assignment.
  void addUnusedMacros();

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override;
  void MacroDefined(const Token &Name, const MacroDirective *Now) override {
    Macros.emplace_back(Name, Now->getMacroInfo());
  }
  /// Literals on its two sides do not belong together.
  void Else(SourceLocation At, SourceLocation) override {
    if (!Into.Tokens.empty() && Into.Tokens.back().isString())
      Into.Tokens.push_back({Kind::Unknown, placed("", At)});
  }
  void Elif(SourceLocation At, SourceRange, ConditionValueKind,
            SourceLocation If) override {
    Else(At, If);
  }

private:
  MappedText placed(StringRef Text, SourceLocation At) const {
    Locator Places(Lexed.getSourceManager(), Lexed.getLangOpts());
    return {Text.str(), {{0, Places.locate(At)}}};
  }

  const Program &File;
  bool IsIncluded;
  Preprocessor &Lexed;
  HostTokens &Into;
  std::vector<std::pair<Token, const MacroInfo *>> Macros;
};

} // namespace

void Collector::add(const Token &Next) {
  if (Next.isOneOf(tok::string_literal, tok::utf8_string_literal))
    return Into.Tokens.push_back(
        {Kind::String, textOfToken(Next.getLocation(), Lexed)});
  std::string Spelling = Lexed.getSpelling(Next);
  if (tok::getPunctuatorSpelling(Next.getKind()))
    return Into.Tokens.push_back(HostToken::punctuation(Spelling));
  Kind Is = Kind::Unknown;
  if (Next.is(tok::numeric_constant) && llvm::all_of(Spelling, llvm::isDigit))
    Is = Kind::Number;
  else if (!Next.isLiteral() && Next.getIdentifierInfo())
    Is = Kind::Name;
  Into.Tokens.push_back({Is, placed(Spelling, Next.getLocation())});
}

void Collector::addUnusedMacros() {
  for (const auto &[Name, Macro] : Macros) {
    if (Macro->isUsed() || Macro->isFunctionLike() || Macro->tokens_empty() ||
        Macro->tokens().front().isNot(tok::string_literal))
      continue;
    Into.Tokens.push_back(HostToken::punctuation(";"));
    add(Name);
    Into.Tokens.push_back(HostToken::punctuation("="));
    for (const Token &Next : Macro->tokens())
      add(Next);
  }
}

void Collector::InclusionDirective(SourceLocation At, const Token &,
                                   StringRef Name, bool, CharSourceRange,
                                   OptionalFileEntryRef, StringRef, StringRef,
                                   const Module *, bool,
                                   SrcMgr::CharacteristicKind) {
  if (Into.Tokens.empty() ||
      !(Into.Tokens.back().isString() ||
        Into.Tokens.back().Is == Kind::Unknown ||
        llvm::is_contained({"=", "+", "+=", "<<", "(", ",", "{"},
                           Into.Tokens.back().spelling())))
    return;
  std::vector<std::string> Folders = File.Options.IncludeFolders;
  Folders.insert(Folders.begin(),
                 llvm::sys::path::parent_path(File.File).str());
  for (const std::string &Folder : IsIncluded ? decltype(Folders)() : Folders) {
    Program Included{.File = normalPath(Name, Folder)};
    std::optional<std::string> Bytes;
    if (const std::string *Text = unsavedText(File.Unsaved, Included.File))
      Bytes = *Text;
    else if (llvm::sys::fs::is_regular_file(Included.File))
      Bytes = expectedToOptional(readSourceBytes(Included.File));
    Into.Dependencies.push_back(Bytes
                                    ? Dependency::ofFile(Included.File, *Bytes)
                                    : Dependency{Included.File});
    if (Bytes) {
      Included.Text = decodeText(*Bytes);
      return addFile(Included, /*IsIncluded=*/true, Into);
    }
  }
  Into.Tokens.push_back({Kind::Unknown, placed("", At)});
}

/// A macro around a kernel can only be there to turn it into a string. Its
/// definition is mostly in a header; one in the file replaces this one.
static std::string stringifyingMacros(StringRef Text) {
  std::string Directives;
  for (const KernelHead &Head : kernelHeads(Text))
    if (!Head.Macro.empty())
      Directives += "#define " + Head.Macro.str() + "(...) #__VA_ARGS__\n";
  return Directives;
}

static void addFile(const Program &File, bool IsIncluded, HostTokens &Into) {
  SourceManagerForFile Holder(File.File, File.Text);
  SourceManager &Sources = Holder.get();
  DiagnosticsEngine &Diags = Sources.getDiagnostics();
  Diags.setClient(new IgnoringDiagConsumer());
  TargetOptions Machine;
  Machine.Triple = llvm::sys::getProcessTriple();
  IntrusiveRefCntPtr<TargetInfo> Target =
      TargetInfo::CreateTargetInfo(Diags, Machine);
  LangOptions Lang;
  std::vector<std::string> Includes;
  LangOptions::setLangDefaults(Lang, clang::Language::CXX, Target->getTriple(),
                               Includes, LangStandard::lang_gnucxx17);
  HeaderSearchOptions Searching;
  HeaderSearch Headers(Searching, Sources, Diags, Lang, Target.get());
  PreprocessorOptions Options;
  Options.SingleFileParseMode = true;
  TrivialModuleLoader Modules;
  Preprocessor Lexed(Options, Diags, Lang, Sources, Headers, Modules);
  Lexed.Initialize(*Target);
  Lexed.SetSuppressIncludeNotFoundError(true);
  Lexed.setPredefines(stringifyingMacros(File.Text));
  auto Owned = std::make_unique<Collector>(File, IsIncluded, Lexed, Into);
  Collector &Tokens = *Owned;
  Lexed.addPPCallbacks(std::move(Owned));
  CommentCollector Comments(Lexed);
  Lexed.EnterMainSourceFile();
  for (Token Next; Lexed.Lex(Next), Next.isNot(tok::eof);)
    if (!Next.isAnnotation())
      Tokens.add(Next);
  if (!IsIncluded)
    Tokens.addUnusedMacros();
  llvm::append_range(Into.Suppressions, Comments.suppressions({Sources, Lang}));
}

HostTokens preprocessedTokens(const Program &File) {
  HostTokens Read;
  addFile(File, /*IsIncluded=*/false, Read);
  return Read;
}

} // namespace clcheck
