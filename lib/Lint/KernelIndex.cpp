#include "Lint/KernelIndex.h"
#include "Analysis/Facts/BufferUse.h"
#include "Core/FileNames.h"
#include "Frontend/Lowering.h"
#include "Frontend/Scan/IncludeScan.h"
#include "Frontend/Strings/LiteralText.h"
#include "Lint/Kernels.h"
#include "Lint/LintHost.h"
#include "Support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

void KernelIndex::addText(const MappedText &Text, StringRef Options) {
  Literals.push_back(
      {taskFor({{}, Text, Options.str()}, HostFile, 0), Text.Segments});
}

void KernelIndex::addFile(StringRef Name) {
  if (HostFile.Host->Peers)
    for (const Task &Peer : *HostFile.Host->Peers)
      if (sys::path::filename(Peer.Source.File) == sys::path::filename(Name))
        Files.push_back({Peer});
  for (const std::string &Folder :
       {sys::path::parent_path(HostFile.Source.File).str(),
        HostFile.Source.Options.Folder}) {
    std::string Path = normalPath(Name, Folder);
    Dependencies.push_back(IncludeScan().stateOf(Path));
    if (Dependencies.back().Is != Dependency::Kind::File ||
        any_of(Files, [&](const Candidate &Known) {
          return Known.Asked.Source.File == Path;
        }))
      continue;
    Program &Added =
        Files.emplace_back(Candidate{taskFor({}, HostFile, 0)}).Asked.Source;
    Added.File = Path;
    Added.Text = expectedToOptional(readSource(Path)).value_or("");
  }
}

KernelIndex::KernelIndex(const Task &HostFile, const HostFacts &Host,
                         ArrayRef<EmbeddedProgram> Embedded)
    : HostFile(HostFile) {
  for (const EmbeddedProgram &Next : Embedded)
    addText(Next.Source, Next.Options);
  for (const clang::StringLiteral *Literal : Host.literals()) {
    StringRef Text = Literal->getString();
    if (isKernelFile(Text) && !Text.contains('\n'))
      addFile(Text);
    else if (Text.contains("kernel") && Text.contains("void") &&
             none_of(Embedded, [&](const EmbeddedProgram &Next) {
               return StringRef(Next.Source.Text).contains(Text);
             }))
      addText(textOf(*Literal, Host.parsed().preprocessor()), "");
  }
  if (HostFile.Host->Peers)
    for (const Task &Peer : *HostFile.Host->Peers)
      Peers.push_back({Peer});
}

static void addUses(ParsedProgram &Parsed, SourceFacts &Source,
                    MutableArrayRef<KernelSignature> Kernels) {
  std::unique_ptr<LoweredProgram> Lowered =
      Parsed.hasErrors() ? nullptr : lower(Parsed, Source.kernels());
  if (!Lowered)
    return;
  KernelWalker Walker(Source, *Lowered, /*Recorded=*/nullptr);
  for (const clang::FunctionDecl *Declared : Source.kernels())
    Walker.visit(*Declared, [&](KernelFacts &Facts) {
      const KernelDescription &Kernel = Facts.model().Kernel;
      for (KernelSignature &Known : Kernels) {
        if (Known.Name != Declared->getNameAsString() || Kernel.HasOtherForms)
          continue;
        for (auto [Parameter, Passed] :
             zip(Known.Parameters, Kernel.Body.args())) {
          BufferUse Use = useOf(Passed, Facts);
          Parameter.Read = Use.Read;
          Parameter.Written = Use.Written;
        }
      }
    });
}

void KernelIndex::read(Candidate &Next) {
  std::vector<KernelSignature> &Kernels = Next.Kernels.emplace();
  Profile Device = Next.Asked.On.Pinned.value_or(Profile::generic());
  auto Parsed =
      expectedToOptional(ParsedProgram::parse(Next.Asked.Source, Device));
  if (!Parsed)
    return;
  append_range(Dependencies, (*Parsed)->dependencies());
  SourceFacts Source(**Parsed, Next.Asked.Facts);
  Kernels = signaturesIn(Source);
  addUses(**Parsed, Source, Kernels);
  TextMap Places(Next.Asked.Source.File,
                 {Next.Asked.Source.Text, Next.Segments});
  for (KernelSignature &Kernel : Kernels) {
    Places.move(Kernel.At);
    for (KernelParameter &Parameter : Kernel.Parameters) {
      Places.move(Parameter.At);
      for (std::optional<Location> *Use : {&Parameter.Read, &Parameter.Written})
        if (*Use)
          Places.move(**Use);
    }
  }
}

static bool definesKernel(StringRef Text, StringRef Name) {
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1))
    if (Text.substr(At + Name.size()).ltrim().starts_with("(") &&
        Text.take_front(At).rtrim().ends_with("void"))
      return true;
  return false;
}

std::vector<KernelSignature> KernelIndex::find(StringRef Name) {
  std::vector<KernelSignature> Found;
  for (std::vector<Candidate> *Tier : {&Literals, &Files, &Peers}) {
    for (Candidate &Next : *Tier) {
      if (Name.empty() || !definesKernel(Next.Asked.Source.Text, Name))
        continue;
      if (!Next.Kernels)
        read(Next);
      auto Known = find_if(*Next.Kernels, [&](const KernelSignature &Kernel) {
        return Kernel.Name == Name;
      });
      // The one that could not be read may be the one that is meant.
      if (Known == Next.Kernels->end())
        return {};
      Found.push_back(*Known);
    }
    if (!Found.empty())
      break;
  }
  return Found;
}

} // namespace clcheck
