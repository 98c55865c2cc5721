#include "Compile.h"
#include "Core/FileNames.h"
#include "Frontend/Amalgamate.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "Support/WriteFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace clcheck {

static Expected<std::set<std::string>> productsOf(const Options &Given,
                                                  const Report &Outcome) {
  const std::string &Name = Given.Operands.front();
  std::string File = pathOfOperand(Name);
  if (sys::fs::is_directory(File))
    return failure("'clcheck compile' takes a file, and {0} is a folder", Name);
  if (isHostFile(File) ||
      is_contained({StringSyntax::Python, StringSyntax::Rust},
                   stringSyntaxOf(File)))
    return failure(
        "'clcheck compile' takes kernel source, and {0} is host code", Name);
  for (const ProgramReport &Entry : Outcome.Programs)
    if (realPath(Entry.File) != realPath(File))
      return failure("{0} is a part of {1}; compile that instead", Name,
                     displayPath(Entry.File));
  std::set<std::string> Products;
  if (Given.EmitsSource) {
    Workspace Project(Given.CommandLine, Given.BuildFolder);
    if (Name == "-")
      return failure("--emit=source cannot take standard input");
    for (const Task &Asked : Project.select(Given.Operands).Tasks) {
      Expected<std::string> Whole = amalgamate(Asked.Source);
      if (!Whole)
        return Whole.takeError();
      Products.insert(std::move(*Whole));
    }
  }
  for (const ProgramReport &Entry : Outcome.Programs)
    for (const BuildResult &Build : Entry.Builds)
      if (!Build.Output.empty())
        Products.insert(Build.Output);
  return Products;
}

Error writeProduct(const Options &Given, const Report &Outcome) {
  Expected<std::set<std::string>> Products = productsOf(Given, Outcome);
  if (!Products)
    return Products.takeError();
  if (Products->empty())
    return failure("nothing was compiled, so nothing is written");
  if (Products->size() > 1)
    return failure(
        "{0} has variants that compile to different code; choose one "
        "with -D",
        Given.Operands.front());
  for (const std::string &Input : Outcome.Inputs)
    if (sys::fs::equivalent(Input, Given.Output))
      return failure("{0} is an input, and would be overwritten", Given.Output);
  return writeOutput(Given.Output, *Products->begin());
}

} // namespace clcheck
