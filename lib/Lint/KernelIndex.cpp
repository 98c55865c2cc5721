#include "Lint/KernelIndex.h"
#include "Analysis/Facts/BufferUse.h"
#include "Analysis/Facts/LaunchFaults.h"
#include "Analysis/Source/LeftOutKernels.h"
#include "Core/FileNames.h"
#include "Frontend/Lowering.h"
#include "Frontend/Scan/IncludeScan.h"
#include "Frontend/Strings/LiteralText.h"
#include "Lint/Kernels.h"
#include "Lint/LintHost.h"
#include "Support/Paths.h"
#include "Support/Wire.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace clcheck {

/// A candidate that has been parsed. It is kept, so that launches can be tried.
struct KernelIndex::Reading {
  Profile Device;
  std::unique_ptr<ParsedProgram> Parsed;
  std::optional<SourceFacts> Source;
  std::unique_ptr<LoweredProgram> Lowered;
  /// Empty if the program does not compile.
  std::optional<KernelWalker> Walker;
  std::optional<TextMap> Places;
  std::vector<KernelSignature> Kernels;
  /// By the encoded launch, or by the kernel's name for no launch.
  std::map<std::string, std::vector<LaunchFault>> Faults;

  void addUses(KernelSignature &Known);
  bool dependsOnOptions() const;
  const clang::FunctionDecl &
  declarationOf(const KernelSignature &Kernel) const {
    return **find_if(Source->kernels(), [&](const clang::FunctionDecl *Next) {
      return Next->getNameAsString() == Kernel.Name;
    });
  }
};

KernelIndex::~KernelIndex() = default;

void KernelIndex::addText(const MappedText &Text, StringRef Options,
                          bool AreKnown) {
  Literals.push_back(&All.emplace_back(
      Candidate{taskFor({{}, Text, Options.str()}, HostFile, 0), Text.Segments,
                AreKnown}));
}

static bool hasName(const Task &File, StringRef Name) {
  return sys::path::filename(File.Source.File) == sys::path::filename(Name);
}

void KernelIndex::addFile(StringRef Name) {
  auto Has = [&](const std::string &Path) {
    return any_of(Files, [&](const Candidate *Known) {
      return Known->Asked.Source.File == Path;
    });
  };
  std::vector<std::string> Paths;
  for (const std::string &Folder :
       {sys::path::parent_path(HostFile.Source.File).str(),
        HostFile.Source.Options.Folder}) {
    std::string Path = normalPath(Name, Folder);
    Dependencies.push_back(IncludeScan().stateOf(Path));
    if (Dependencies.back().Is == Dependency::Kind::File)
      Paths.push_back(Path);
  }
  // Where the name leads to a file, others of that name are not meant.
  for (Candidate *Peer : Peers)
    if ((Paths.empty() ? hasName(Peer->Asked, Name)
                       : is_contained(Paths, Peer->Asked.Source.File)) &&
        !is_contained(Files, Peer))
      Files.push_back(Peer);
  for (const std::string &Path : Paths) {
    if (Has(Path))
      continue;
    Files.push_back(&All.emplace_back(Candidate{taskFor({}, HostFile, 0)}));
    Program &Added = Files.back()->Asked.Source;
    Added.File = Path;
    Added.Text = expectedToOptional(readSource(Path)).value_or("");
  }
}

KernelIndex::KernelIndex(const Task &HostFile, const HostFacts &Host,
                         ArrayRef<EmbeddedProgram> Embedded)
    : HostFile(HostFile) {
  if (HostFile.Host->Peers)
    for (const Task &Peer : *HostFile.Host->Peers)
      Peers.push_back(&All.emplace_back(Candidate{Peer}));
  for (const EmbeddedProgram &Next : Embedded)
    addText(Next.Source, Next.Options,
            Next.Given == EmbeddedProgram::OptionsAre::Known);
  for (const clang::StringLiteral *Literal : Host.literals()) {
    StringRef Text = Literal->getString();
    if (isKernelFile(Text) && !Text.contains('\n'))
      addFile(Text);
    else if (Text.contains("kernel") && Text.contains("void") &&
             none_of(Embedded, [&](const EmbeddedProgram &Next) {
               return StringRef(Next.Source.Text).contains(Text);
             }))
      addText(textOf(*Literal, Host.parsed().preprocessor()), "",
              /*AreKnown=*/false);
  }
}

KernelIndex::Candidates KernelIndex::madeOf(const ProgramSource &Program) {
  Candidates Found;
  for (Candidate *Next : Literals)
    if (Next->Asked.Source.Text == Program.Text)
      Found.push_back(Next);
  for (Candidate *Next : Files) {
    if (none_of(Program.Files,
                std::bind_front(hasName, std::cref(Next->Asked))))
      continue;
    // With several files, the others may define what this one tests.
    if (Program.Options && Program.Files.size() == 1) {
      Candidate *&Copy = Built[{Next, *Program.Options}];
      if (!Copy) {
        Copy =
            &All.emplace_back(Candidate{Next->Asked, {}, /*HasOptions=*/true});
        BuildOptions Added{.Folder = HostFile.Source.Options.Folder};
        Added.addFromHost(*Program.Options);
        Copy->Asked.Source.Options.append(Added);
      }
      Next = Copy;
    }
    Found.push_back(Next);
  }
  return Found;
}

KernelIndex::Reading &KernelIndex::read(Candidate &Next) {
  if (Next.Read)
    return *Next.Read;
  Reading &Read = *(Next.Read = std::make_shared<Reading>());
  Read.Device = Next.Asked.On.Pinned.value_or(Profile::generic());
  Read.Parsed =
      expectedToOptional(ParsedProgram::parse(Next.Asked.Source, Read.Device))
          .value_or(nullptr);
  if (!Read.Parsed)
    return Read;
  append_range(Dependencies, Read.Parsed->dependencies());
  SourceFacts &Source = Read.Source.emplace(*Read.Parsed, Next.Asked.Facts);
  Read.Kernels = signaturesIn(Source);
  if (!Read.Parsed->hasErrors() && !errorToBool(Source.readLaunchFacts()))
    Read.Lowered = lower(*Read.Parsed, Source.kernels());
  if (Read.Lowered)
    Read.Walker.emplace(Source, *Read.Lowered, /*Recorded=*/nullptr);
  Read.Places.emplace(Next.Asked.Source.File,
                      MappedText{Next.Asked.Source.Text, Next.Segments});
  for (KernelSignature &Kernel : Read.Kernels) {
    Read.Places->move(Kernel.At);
    for (KernelParameter &Parameter : Kernel.Parameters)
      Read.Places->move(Parameter.At);
  }
  return Read;
}

void KernelIndex::Reading::addUses(KernelSignature &Known) {
  if (!Walker)
    return;
  Walker->visit(declarationOf(Known), [&](KernelFacts &Facts) {
    const KernelDescription &Kernel = Facts.model().Kernel;
    if (Kernel.HasOtherForms)
      return;
    for (auto [Parameter, Passed] : zip(Known.Parameters, Kernel.Body.args())) {
      BufferUse &Use = Parameter.Use = useOf(Passed, Facts);
      for (std::optional<Location> *At : {&Use.Read, &Use.Written, &Use.Input})
        if (*At)
          Places->move(**At);
    }
  });
}

static bool definesKernel(StringRef Text, StringRef Name) {
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1))
    if (Text.substr(At + Name.size()).ltrim().starts_with("(") &&
        Text.take_front(At).rtrim().ends_with("void"))
      return true;
  return false;
}

std::vector<const KernelSignature *>
KernelIndex::find(const ProgramSource &Program, StringRef Name) {
  std::vector<const KernelSignature *> Found;
  Candidates Own = madeOf(Program);
  for (const Candidates *Tier : {&Own, &Literals, &Files, &Peers}) {
    for (Candidate *Next : *Tier) {
      if (Name.empty() || !definesKernel(Next->Asked.Source.Text, Name))
        continue;
      Reading &Read = read(*Next);
      auto Known = find_if(Read.Kernels, [&](const KernelSignature &Kernel) {
        return Kernel.Name == Name;
      });
      // The one that could not be read may be the one that is meant.
      if (Known == Read.Kernels.end())
        return {};
      if (Owners.try_emplace(&*Known, Next).second)
        Read.addUses(*Known);
      Found.push_back(&*Known);
    }
    // Where all of the source is in sight, no other is meant.
    if (!Found.empty() || (Program.Text && !Own.empty()))
      break;
  }
  return Found;
}

std::vector<const KernelSignature *>
KernelIndex::findInstead(const ProgramSource &Program, StringRef Name) {
  // The host may add another text to a file's.
  if (!Program.Text && any_of(All, [&](const Candidate &Next) {
        return definesKernel(Next.Asked.Source.Text, Name);
      }))
    return {};
  std::vector<const KernelSignature *> Found;
  for (Candidate *Next : madeOf(Program)) {
    // A macro may make up the name, and #if may leave the kernel out.
    Reading &Read = read(*Next);
    if (!Read.Walker || Read.Parsed->mentions("##") ||
        Read.Kernels.size() != Read.Source->kernels().size() ||
        !findLeftOutKernels(*Read.Source).empty() ||
        any_of(Read.Kernels,
               [&](const KernelSignature &Kernel) {
                 return Kernel.Name == Name;
               }) ||
        (!Next->HasOptions && Read.dependsOnOptions()))
      return {};
    append_range(Found, make_pointer_range(Read.Kernels));
  }
  return Found;
}

/// Whether it tests a macro that the compiler does not define.
bool KernelIndex::Reading::dependsOnOptions() const {
  static const Regex Test("^[ \t]*#[ \t]*(el)?if(n?def)?[ \t(!]+(defined)?[ "
                          "\t(]*([A-Za-z_][A-Za-z0-9_]*)",
                          Regex::Newline);
  SmallVector<StringRef, 5> Parts;
  for (StringRef Rest = Parsed->source().Text; Test.match(Rest, &Parts);
       Rest = Rest.drop_front(Parts[0].end() - Rest.begin()))
    if (!Parts[4].starts_with("cl_") && !Parts[4].starts_with("__"))
      return true;
  return Parsed->mentions("#include");
}

std::vector<LaunchFault> KernelIndex::faultsOf(const KernelSignature &Kernel,
                                               const RecordedLaunch &Launch) {
  Candidate &Owner = *Owners.at(&Kernel);
  Reading &Read = *Owner.Read;
  if (!Read.Walker || (!Owner.HasOptions && Read.dependsOnOptions()))
    return {};
  auto Try = [&](const std::string &Key, const RecordedProgram *Launches) {
    auto [Entry, IsNew] = Read.Faults.try_emplace(Key);
    if (IsNew)
      Read.Walker->visitWith(
          Read.declarationOf(Kernel), Launches,
          [&](KernelFacts &Facts) { Entry->second = launchFaultsOf(Facts); });
    return Entry->second;
  };
  RecordedProgram One{.Launches = {Launch}};
  std::vector<LaunchFault> Found = Try(wire::encode(Launch), &One);
  // What goes wrong under any launch is reported in the kernel.
  erase_if(Found, [&](const LaunchFault &Next) {
    return any_of(Try(Kernel.Name, nullptr), [&](const LaunchFault &Own) {
      return Own.Effect == Next.Effect;
    });
  });
  for (LaunchFault &Next : Found)
    Read.Places->move(Next.At);
  return Found;
}

} // namespace clcheck
