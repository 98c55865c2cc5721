#include "Server/Clang/Spelling.h"
#include "Server/Clang/Target.h"
#include "Server/Diagnostics.h"
#include "Server/Positions.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;
namespace json = llvm::json;
namespace lsp = llvm::lsp;

namespace clcheck {

/// By the file's own lines, whatever #line says.
static lsp::Range rangeOf(const SourceText &Text, SourceRange Tokens,
                          const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Last = Sources.getExpansionRange(Tokens.getEnd()).getEnd();
  size_t Begin =
      Sources.getFileOffset(Sources.getExpansionLoc(Tokens.getBegin()));
  size_t End = Sources.getFileOffset(Last) +
               Lexer::MeasureTokenLength(Last, Sources, Context.getLangOpts());
  return rangeOf(Text, Begin, std::max(Begin, End));
}

static SourceLocation definitionOf(const NamedDecl &Declared) {
  const Decl *Defined = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declared))
    Defined = Function->getDefinition();
  else if (const auto *Tag = dyn_cast<TagDecl>(&Declared))
    Defined = Tag->getDefinition();
  else if (const auto *Variable = dyn_cast<VarDecl>(&Declared))
    Defined = Variable->getDefinition();
  return Declared.isImplicit() ? SourceLocation()
                               : (Defined ? *Defined : Declared).getLocation();
}

json::Value definitionAt(const Question &Asked) {
  auto Parsed = expectedToOptional(
      ParsedProgram::parse(Asked.Within.Source, Asked.Device));
  if (!Parsed)
    return nullptr;
  Target Found = targetAt(Asked, **Parsed);
  if (!Found.Included.empty())
    return json::Object{{"uri", uriFor(Found.Included, Asked.Uris)},
                        {"range", rangeOf(SourceText(""), 0, 0)}};
  SourceLocation At;
  if (Found.Macro || Found.Declared)
    At = Found.Macro ? Found.Macro->getDefinitionLoc()
                     : definitionOf(*Found.Declared);
  if (!(*Parsed)->locator().isUserCode(At))
    return nullptr;
  const ASTContext &Context = (*Parsed)->context();
  const SourceManager &Sources = Context.getSourceManager();
  At = Sources.getFileLoc(At);
  return json::Object{
      {"uri", uriFor(normalPath(Sources.getFilename(At)), Asked.Uris)},
      {"range",
       rangeOf(SourceText(Sources.getBufferData(Sources.getFileID(At)).str()),
               At, Context)}};
}

/// Empty for what is not listed.
static std::optional<lsp::SymbolKind> symbolKindOf(const NamedDecl &Declared) {
  using enum lsp::SymbolKind;
  if (isa<FunctionDecl, FunctionTemplateDecl>(Declared))
    return Function;
  if (isa<FieldDecl, VarDecl>(Declared))
    return isa<FieldDecl>(Declared) ? Field : Variable;
  if (isa<EnumDecl, EnumConstantDecl>(Declared))
    return isa<EnumDecl>(Declared) ? Enum : EnumMember;
  if (isa<RecordDecl, ClassTemplateDecl>(Declared))
    return Struct;
  if (isa<NamespaceDecl>(Declared))
    return Namespace;
  return isa<TypedefNameDecl>(Declared) ? std::optional(Class) : std::nullopt;
}

static std::vector<lsp::DocumentSymbol>
symbolsOf(const DeclContext &Scope, FileID File, const Question &Asked) {
  const SourceText &Text = Asked.Text;
  const ASTContext &Context = Scope.getParentASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  auto IsHere = [&](SourceLocation At) {
    return Sources.getFileID(Sources.getExpansionLoc(At)) == File;
  };
  std::vector<lsp::DocumentSymbol> Symbols;
  for (const Decl *Next : Scope.decls()) {
    const auto *Named = dyn_cast<NamedDecl>(Next);
    if (!Named || Named->isImplicit() || !symbolKindOf(*Named) ||
        !IsHere(Named->getLocation()))
      continue;
    const auto *Tag = dyn_cast<TagDecl>(Named);
    const auto *Alias = dyn_cast<TypedefNameDecl>(Named);
    // "typedef struct {...} name" is one symbol.
    if (Tag && Tag->getTypedefNameForAnonDecl())
      continue;
    if (Alias)
      Tag = Alias->getAnonDeclWithTypedefName();
    // The whole must hold the name, even in code that is half typed.
    SourceRange Whole = Named->getSourceRange();
    if (!IsHere(Whole.getBegin()) || !IsHere(Whole.getEnd()) ||
        Sources.isBeforeInTranslationUnit(Whole.getEnd(), Named->getLocation()))
      Whole = Named->getLocation();
    std::string Name = Named->getNameAsString();
    lsp::SymbolKind Kind = *symbolKindOf(Tag ? *Tag : *Named);
    lsp::DocumentSymbol &Symbol = Symbols.emplace_back(
        jsonText(Name.empty() ? "(unnamed)" : Name),
        Asked.Editor.known(Kind, Kind == lsp::SymbolKind::Struct
                                     ? lsp::SymbolKind::Class
                                     : lsp::SymbolKind::Constant),
        rangeOf(Text, Whole, Context),
        rangeOf(Text, Named->getLocation(), Context));
    if (const auto *Function = dyn_cast<FunctionDecl>(Named))
      Symbol.detail = signatureOf(*Function).label;
    if (Tag || isa<NamespaceDecl>(Named))
      Symbol.children =
          symbolsOf(*cast<DeclContext>(Tag ? Tag : Named), File, Asked);
  }
  return Symbols;
}

/// As the protocol's SymbolInformation, which has no children.
static void flatten(ArrayRef<lsp::DocumentSymbol> Symbols, StringRef Container,
                    const std::string &Uri, json::Array &Into) {
  for (const lsp::DocumentSymbol &Symbol : Symbols) {
    Into.push_back(json::Object{
        {"name", Symbol.name},
        {"kind", static_cast<int>(Symbol.kind)},
        {"location", json::Object{{"uri", Uri}, {"range", Symbol.range}}},
        {"containerName", Container.str()}});
    flatten(Symbol.children, Symbol.name, Uri, Into);
  }
}

json::Value symbolsIn(const Question &Asked) {
  auto Parsed = expectedToOptional(
      ParsedProgram::parse(Asked.Within.Source, Asked.Device));
  if (!Parsed)
    return nullptr;
  std::vector<lsp::DocumentSymbol> Symbols =
      symbolsOf(*(*Parsed)->context().getTranslationUnitDecl(),
                fileOf(Asked, **Parsed), Asked);
  if (Asked.Editor.NestsSymbols)
    return Symbols;
  json::Array Flat;
  flatten(Symbols, "", uriFor(Asked.File, Asked.Uris), Flat);
  return Flat;
}

} // namespace clcheck
