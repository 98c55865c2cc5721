#include "Frontend/Lowering.h"
#include "Lint/Kernels.h"
#include "Server/Clang/Target.h"
#include "Server/Diagnostics.h"
#include "Server/Positions.h"
#include "Support/Json.h"
#include "Support/Paths.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
namespace json = llvm::json;

namespace clcheck {

json::Value contractActionsAt(const Question &Asked) {
  const Task &Within = Asked.Within;
  auto Parsed =
      expectedToOptional(ParsedProgram::parse(Within.Source, Asked.Device));
  if (!Parsed || (*Parsed)->hasErrors())
    return json::Array();
  SourceFacts Source(**Parsed, Within.Facts, Within.Checks.Kernel);
  if (errorToBool(Source.readLaunchFacts()))
    return json::Array();
  auto LineOf = [&](size_t Offset) {
    return rangeOf(Asked.Text, Offset, Offset).start.line;
  };
  const SourceManager &Sources = (*Parsed)->context().getSourceManager();
  std::vector<const FunctionDecl *> Kernels = Source.kernels().vec();
  llvm::erase_if(Kernels, [&](const FunctionDecl *Kernel) {
    auto [File, Offset] =
        Sources.getDecomposedExpansionLoc(Kernel->getLocation());
    return File != fileOf(Asked, **Parsed) ||
           LineOf(Offset) != LineOf(Asked.Offset);
  });
  // A comment above a macro that makes several kernels would be the first's.
  std::unique_ptr<LoweredProgram> Lowered =
      Kernels.size() == 1 ? lower(**Parsed, Kernels) : nullptr;
  if (!Lowered)
    return json::Array();
  std::vector<std::string> Lines;
  KernelWalker(Source, *Lowered, nullptr)
      .visit(*Kernels.front(), [&](KernelFacts &Facts) {
        if (!Facts.assumesTheImpossible())
          for (const std::string &Fact : Facts.contract().facts())
            Lines.push_back("// clcheck: " + Fact);
      });
  std::optional<Edit> Made = Lines.empty()
                                 ? std::nullopt
                                 : Source.editor().insertLinesAbove(
                                       Kernels.front()->getBeginLoc(), Lines);
  if (!Made)
    return json::Array();
  json::Object Changes{
      {uriFor(Asked.File, Asked.Uris),
       json::Array{llvm::lsp::TextEdit{
           rangeOf(Asked.Text, Made->Offset, Made->Offset), Made->Text}}}};
  return json::Array{json::Object{
      {"title", jsonText("write the contract of '" +
                         Kernels.front()->getNameAsString() + "' above it")},
      {"kind", ContractActionKind},
      {"edit", json::Object{{"changes", std::move(Changes)}}}}};
}

} // namespace clcheck
