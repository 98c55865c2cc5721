#include "Output/Json.h"
#include "Server/Clang/Spelling.h"
#include "Server/Clang/Target.h"
#include "Server/Diagnostics.h"
#include "Server/Positions.h"
#include "Support/Paths.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/MacroInfo.h"

using namespace clang;
namespace json = llvm::json;

namespace clcheck {

/// By the file's own lines, whatever #line says.
static json::Value rangeOf(const SourceText &Text, SourceRange Tokens,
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
  auto Parsed =
      expectedToOptional(ParsedProgram::parse(Asked.Source, Asked.Device));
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

/// The protocol's SymbolKind; 0 for what is not listed.
static int symbolKindOf(const NamedDecl &Declared) {
  constexpr int Namespace = 3, Class = 5, Field = 8, Enum = 10, Function = 12,
                Variable = 13, EnumMember = 22, Struct = 23;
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
  return isa<TypedefNameDecl>(Declared) ? Class : 0;
}

static json::Array symbolsOf(const DeclContext &Scope, FileID File,
                             const SourceText &Text) {
  const ASTContext &Context = Scope.getParentASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  auto IsHere = [&](SourceLocation At) {
    return Sources.getFileID(Sources.getExpansionLoc(At)) == File;
  };
  json::Array Symbols;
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
    json::Object Symbol{
        {"name", jsonText(Name.empty() ? "(unnamed)" : Name)},
        {"kind", symbolKindOf(Tag ? *Tag : *Named)},
        {"range", rangeOf(Text, Whole, Context)},
        {"selectionRange", rangeOf(Text, Named->getLocation(), Context)}};
    if (const auto *Function = dyn_cast<FunctionDecl>(Named))
      Symbol["detail"] = jsonText(signatureOf(*Function).first);
    if (Tag || isa<NamespaceDecl>(Named))
      Symbol["children"] =
          symbolsOf(*cast<DeclContext>(Tag ? Tag : Named), File, Text);
    Symbols.push_back(std::move(Symbol));
  }
  return Symbols;
}

json::Value symbolsIn(const Question &Asked) {
  auto Parsed =
      expectedToOptional(ParsedProgram::parse(Asked.Source, Asked.Device));
  if (!Parsed)
    return nullptr;
  return symbolsOf(*(*Parsed)->context().getTranslationUnitDecl(),
                   fileOf(Asked, **Parsed), Asked.Text);
}

} // namespace clcheck
