#include "Analysis/Source/LaunchComments.h"
#include "Analysis/Source/LeftOutKernels.h"
#include "Analysis/Source/SourceFacts.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace clcheck {

static std::vector<StringRef> markedLines(StringRef Comment) {
  SmallVector<StringRef> Lines;
  llvm::SplitString(Comment, Lines, "\r\n");
  std::vector<StringRef> Marked;
  for (StringRef Line : Lines) {
    Line = Line.ltrim("/*! \t");
    Line.consume_back("*/");
    if (Line.consume_front(LaunchCommentMark))
      Marked.push_back(Line);
  }
  return Marked;
}

namespace {

class OwnerFinder {
public:
  explicit OwnerFinder(const SourceFacts &Source);

  /// Empty if the comment is a stray one. A comment on a kernel that #if leaves
  /// out has no owners.
  std::optional<std::vector<const FunctionDecl *>>
  ownersOf(SourceLocation Comment) const;

  const FunctionDecl *functionAround(SourceLocation Comment) const;

private:
  SourceLocation endOf(const FunctionDecl &Declared) const {
    return Sources.getExpansionRange(Declared.getEndLoc()).getEnd();
  }

  const SourceFacts &Source;
  const SourceManager &Sources;
  /// The prototypes and definitions of kernels, in source order.
  std::vector<const FunctionDecl *> Declared;
  std::vector<LeftOutKernel> LeftOut;
};

} // namespace

OwnerFinder::OwnerFinder(const SourceFacts &Source)
    : Source(Source), Sources(Source.context().getSourceManager()),
      LeftOut(findLeftOutKernels(Source)) {
  for (const FunctionDecl *Function : Source.functions())
    if (isKernel(*Function))
      llvm::append_range(Declared, Function->redecls());
  llvm::stable_sort(Declared,
                    [&](const FunctionDecl *Left, const FunctionDecl *Right) {
                      return Source.isBefore(endOf(*Left), endOf(*Right));
                    });
}

const FunctionDecl *OwnerFinder::functionAround(SourceLocation Comment) const {
  for (const FunctionDecl *Function : Source.functions())
    if (Source.isBefore(Function->getBeginLoc(), Comment) &&
        Source.isBefore(Comment, endOf(*Function)))
      return Function;
  return nullptr;
}

std::optional<std::vector<const FunctionDecl *>>
OwnerFinder::ownersOf(SourceLocation Comment) const {
  const FunctionDecl *Around = functionAround(Comment);
  if (Around && !isKernel(*Around))
    return std::nullopt;
  auto Next = llvm::partition_point(Declared, [&](const FunctionDecl *Kernel) {
    return Source.isBefore(endOf(*Kernel), Comment);
  });
  std::vector<const FunctionDecl *> Owners;
  if (!Around && llvm::any_of(LeftOut, [&](const LeftOutKernel &Kernel) {
        return Source.isBefore(Comment, Kernel.At) &&
               (Next == Declared.end() ||
                Source.isBefore(Kernel.At, (*Next)->getLocation()));
      }))
    return Owners;
  // One macro may define several.
  for (auto Same = Next;
       Same != Declared.end() && endOf(**Same) == endOf(**Next); ++Same)
    Owners.push_back((*Same)->getDefinition());
  if (Owners.empty() && !Declared.empty() &&
      Source.locate(endOf(*Declared.back()))
          .sharesLineWith(Source.locate(Comment)))
    Owners.push_back(Declared.back()->getDefinition());
  return Owners.empty() ? std::nullopt : std::optional(Owners);
}

Expected<LaunchComments> assignLaunchComments(const SourceFacts &Source) {
  LaunchComments Assigned;
  if (Source.parsed().launchComments().empty())
    return Assigned;
  OwnerFinder Finder(Source);
  for (auto [At, Text] : Source.parsed().launchComments()) {
    std::vector<StringRef> Lines = markedLines(Text);
    auto Owners = Finder.ownersOf(At);
    // Anywhere but above a kernel, a line with no fact in it is prose.
    if (!Owners || Finder.functionAround(At))
      llvm::erase_if(Lines, [](StringRef Line) {
        return !Line.contains('=') && Line.trim() != "lockstep";
      });
    // An error may have cost it its kernel.
    if (!Owners && !Lines.empty() && !Source.parsed().hasErrors())
      return failure("the launch facts at {0}:{1} belong to no kernel; put the "
                     "comment above one",
                     displayPath(Source.locate(At).File),
                     Source.locate(At).Line);
    if (Owners)
      for (const FunctionDecl *Kernel : *Owners)
        llvm::append_range(Assigned[Kernel], Lines);
  }
  return Assigned;
}

} // namespace clcheck
