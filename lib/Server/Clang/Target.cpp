#include "Server/Clang/Target.h"
#include "Server/Positions.h"
#include "Support/Paths.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace clcheck {

namespace {

/// Each Visit function returns false once it has found the word.
class TargetFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  TargetFinder(const SourceManager &Sources, Target &Into)
      : Sources(Sources), Into(Into) {}

  bool VisitNamedDecl(const NamedDecl *Declared) override {
    return Declared->isImplicit() || !Declared->getIdentifier() ||
           offer(Declared->getLocation(), Declared);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    return offer(Use->getLocation(), Use->getDecl(), Use);
  }
  bool VisitMemberExpr(const MemberExpr *Use) override {
    return offer(Use->getMemberLoc(), Use->getMemberDecl(), Use);
  }
  bool VisitExtVectorElementExpr(const ExtVectorElementExpr *Use) override {
    return offer(Use->getAccessorLoc(), nullptr, Use);
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return offer(Use.getNameLoc(), Use.getDecl());
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    return offer(Use.getNameLoc(), Use.getDecl());
  }

private:
  bool offer(SourceLocation At, const NamedDecl *Declared,
             const Expr *Use = nullptr) {
    if (Sources.getSpellingLoc(At) != Into.At)
      return true;
    Into.Declared = Declared;
    Into.Use = Use;
    return false;
  }

  const SourceManager &Sources;
  Target &Into;
};

} // namespace

FileID fileOf(const Question &Asked, const ParsedProgram &Parsed) {
  OptionalFileEntryRef File =
      Parsed.compiler().getFileManager().getOptionalFileRef(Asked.File);
  return File ? Parsed.compiler().getSourceManager().translateFile(*File)
              : FileID();
}

/// Empty unless an #include on this line entered a file.
static std::string includedOn(unsigned Line, FileID File,
                              const SourceManager &Sources) {
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    SourceLocation From =
        Entry.isFile() ? Entry.getFile().getIncludeLoc() : SourceLocation();
    if (From.isValid() && Sources.getFileID(From) == File &&
        Sources.getSpellingLineNumber(From) == Line)
      return normalPath(Entry.getFile().getName());
  }
  return "";
}

Target targetAt(const Question &Asked, const ParsedProgram &Parsed) {
  const SourceManager &Sources = Parsed.compiler().getSourceManager();
  FileID File = fileOf(Asked, Parsed);
  StringRef Text = Asked.Text.text();
  Target Found{{}, Asked.Offset, Asked.Offset};
  if (File.isInvalid())
    return Found;
  while (Found.Begin > 0 && isWordCharacter(Text[Found.Begin - 1]))
    --Found.Begin;
  Found.End += Text.substr(Found.End).take_while(isWordCharacter).size();
  Found.At = Sources.getComposedLoc(File, Found.Begin);
  Found.Included =
      includedOn(Asked.Text.placeOf(Asked.Offset).first, File, Sources);
  if (Found.Begin == Found.End)
    return Found;
  Preprocessor &Lexed = Parsed.compiler().getPreprocessor();
  // From the word's end, so that a macro is found at its own definition too.
  if (const IdentifierInfo *Name =
          Lexed.getIdentifierInfo(Text.slice(Found.Begin, Found.End)))
    Found.Macro = Lexed
                      .getMacroDefinitionAtLoc(
                          Name, Sources.getComposedLoc(File, Found.End))
                      .getMacroInfo();
  TargetFinder(Sources, Found).TraverseAST(Parsed.context());
  if (Found.Declared)
    Found.Macro = nullptr;
  return Found;
}

} // namespace clcheck
