#include "Frontend/Salvage.h"
#include "Frontend/Scan/RawTokens.h"
#include "Support/Paths.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace clcheck {

/// Overwrites with spaces each declaration that holds one of the offsets, and
/// the comments above it. Directives stay. False if an offset is in none.
static bool blankDeclarations(std::string &Text, std::set<size_t> Errors,
                              llvm::function_ref<bool(size_t)> IsSkipped) {
  const std::string Original = Text;
  std::vector<RawToken> Tokens = rawTokens(Original);
  auto OffsetOf = [&](const char *Place) -> size_t {
    return Place - Original.data();
  };
  // Parts of the current declaration, between directives.
  std::vector<std::pair<size_t, size_t>> Parts;
  size_t Done = 0;
  int Depth = 0;
  bool IsFunction = false;
  bool HasError = false;
  for (auto [Index, Next] : llvm::enumerate(Tokens)) {
    size_t Begin = OffsetOf(Next.Text.begin());
    size_t End = OffsetOf(Next.Text.end());
    // The gap before a token holds the comments.
    size_t From = std::exchange(Done, End);
    if (Next.IsInDirective || IsSkipped(Begin))
      continue;
    Parts.emplace_back(From, End);
    // An error about a missing semicolon points past the token before it.
    HasError |= Errors.erase(Begin) + Errors.erase(End) > 0;
    if (Next == "{" && Depth == 0)
      IsFunction = Index > 0 && Tokens[Index - 1] != "=" &&
                   llvm::any_of(Parts,
                                [&](const auto &Part) {
                                  return Original[Part.second - 1] == ')';
                                }) &&
                   llvm::none_of(Parts, [&](const auto &Part) {
                     return StringRef(Original)
                         .slice(Part.first, Part.second)
                         .ends_with("struct");
                   });
    Depth += (Next == "{") - (Next == "}");
    if (Index + 1 < Tokens.size() &&
        (Depth > 0 || !(Next == ";" || (Next == "}" && IsFunction))))
      continue;
    for (auto [First, Last] : HasError ? Parts : decltype(Parts)())
      for (char &Byte : MutableArrayRef(&Text[First], Last - First))
        Byte = Byte == '\n' || Byte == '\r' ? Byte : ' ';
    Parts.clear();
    Depth = 0;
    HasError = IsFunction = false;
  }
  return Errors.empty() && Text != Original;
}

static std::optional<Program> withoutErrors(const ParsedProgram &Failed) {
  const SourceManager &Sources = Failed.compiler().getSourceManager();
  std::map<FileID, std::set<size_t>> Errors;
  for (const CompilerDiagnostic &Said : Failed.diagnostics()) {
    if (Said.Found.Level != Severity::Error ||
        Said.Id == diag::fatal_too_many_errors ||
        !DiagnosticIDs().isDefaultMappingAsError(Said.Id))
      continue;
    if (!Said.Found.At.Line)
      return std::nullopt;
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Said.At);
    Errors[File].insert(Offset);
  }
  Program Rest = Failed.source();
  auto Changed = Rest.Unsaved ? std::make_shared<TextByFile>(*Rest.Unsaved)
                              : std::make_shared<TextByFile>();
  for (const auto &[File, Offsets] : Errors) {
    std::string Text = Sources.getBufferData(File).str();
    SourceLocation Start = Sources.getLocForStartOfFile(File);
    if (!blankDeclarations(Text, Offsets, [&](size_t Offset) {
          SourceLocation At = Start.getLocWithOffset(static_cast<int>(Offset));
          return llvm::any_of(Failed.skippedCode(), [&](SourceRange Skipped) {
            return Skipped.getBegin() < At && At < Skipped.getEnd();
          });
        }))
      return std::nullopt;
    if (File == Sources.getMainFileID())
      Rest.Text = std::move(Text);
    else
      (*Changed)[realPath(normalPath(Sources.getFilename(Start)))] = Text;
  }
  Rest.Unsaved = Changed;
  return Errors.empty() ? std::nullopt : std::optional(Rest);
}

std::unique_ptr<ParsedProgram> salvage(const ParsedProgram &Failed) {
  constexpr unsigned MostRounds = 6;
  std::unique_ptr<ParsedProgram> Last;
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    std::optional<Program> Rest = withoutErrors(Last ? *Last : Failed);
    if (!Rest || !Failed.source().HeaderRoot.empty())
      return nullptr;
    Last =
        expectedToOptional(ParsedProgram::parseAsGiven(*Rest, Failed.profile()))
            .value_or(nullptr);
    if (!Last || !Last->hasErrors())
      return Last;
  }
  return nullptr;
}

} // namespace clcheck
