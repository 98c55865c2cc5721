#include "Project/Recipe.h"
#include "Core/FileNames.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace clcheck {

std::vector<std::string> Recipe::parts() const {
  std::vector<std::string> Parts;
  if (Listed) {
    for (const std::string &Fragment : Listed->Files)
      Parts.push_back(splitStringName(Fragment).first.str());
    return Parts;
  }
  if (Command)
    Parts = Command->Given.Options.ForcedIncludes;
  Parts.push_back(File);
  return Parts;
}

ArrayRef<std::string> Recipe::joined() const {
  if (!Listed)
    return {};
  return ArrayRef(Listed->Files).drop_while([](StringRef Fragment) {
    return splitStringName(Fragment).second.empty();
  });
}

std::string Recipe::problem() const {
  if (Command && !Command->Problem.empty())
    return formatv("{0}, in the entry for {1}: {2}",
                   displayPath(Command->Given.From.File), displayPath(File),
                   Command->Problem);
  if (Listed)
    for (const std::string &Part : parts())
      if (!sys::fs::is_regular_file(Part))
        return formatv("{0}:{1}: there is no file {2}",
                       displayPath(Config->Path), Listed->Given.From.Line,
                       displayPath(Part));
  return "";
}

static std::vector<std::string> commandFor(const std::string &HostFile,
                                           const BuildOptions &Given) {
  std::vector<std::string> Command = {"cc", HostFile};
  for (const std::string &Word : Given.Spelled)
    if (Word.starts_with("-D") || Word.starts_with("-U") ||
        Word.starts_with("-I"))
      Command.push_back(Word);
  return Command;
}

static std::vector<Task> forEachTarget(ArrayRef<Task> Tasks,
                                       const Settings &CommandLine) {
  bool Builds = CommandLine.Device != NoDevice;
  std::vector<Task> Result;
  for (const Task &Asked : Tasks) {
    if (CommandLine.Targets.empty() || CommandLine.TargetsDevice ||
        (Builds && !CommandLine.Device.empty()))
      Result.push_back(Asked);
    if (CommandLine.TargetsDevice && Builds) {
      Result.back().On.NeedsDevice = true;
      if (Asked.On.Device == NoDevice)
        Result.back().On.Device = "auto";
    }
    for (const OfflineTarget &Target : CommandLine.Targets)
      Result.emplace_back(Asked).On = {
          .Pinned = Target.profile(Asked.Recorded ? CommandLine.Pinned
                                                  : Asked.On.Pinned),
          .Device = (Builds ? OfflineDevice : NoDevice).str(),
          .Target = Target.Name};
  }
  // A device older than the default language gets its own.
  for (Task &Asked : Result)
    if (Asked.On.Pinned && Asked.On.Pinned->DeviceVersion < Language().Version)
      Asked.Source.Options.Default = cantFail(Language::parse(
          Asked.On.Pinned->DeviceVersion == 100 ? "CL1.0" : "CL1.1"));
  return Result;
}

std::vector<Task> Recipe::tasks(const Settings &CommandLine) const {
  Task Base{{File}};
  if (Command) {
    Base.Source.Options.Folder = Command->Given.Options.Folder;
    Command->Given.applyTo(Base);
    Base.Recorded = Command->Given.Recorded;
  }
  if (Base.Recorded)
    Base.Source.HeaderRoot =
        normalPath(RecordedHeaders, Base.Source.Options.Folder);
  if (Is != Kind::Kernels)
    Base.Host = {Command ? Command->Given.HostCommand
                         : commandFor(File, CommandLine.Options),
                 Is == Kind::OptionalHost};
  ArrayRef<Variant> Variants;
  auto Apply = [&](const Section &Next) {
    // How a recorded program is built and launched is a matter of fact.
    if (Base.Recorded)
      return Settings{.From = Next.Given.From,
                      .Rules = Next.Given.Rules,
                      .Baseline = Next.Given.Baseline}
          .applyTo(Base);
    Next.Given.applyTo(Base);
    if (Next.Variants)
      Variants = *Next.Variants;
  };
  if (Config) {
    Apply(Config->Top);
    for (const Section &Override : Config->Overrides)
      if (Config->matches(File, Override.Files))
        Apply(Override);
  }
  if (Listed)
    Apply(*Listed);
  std::vector<Task> Tasks(std::max<size_t>(Variants.size(), 1), Base);
  for (auto [Asked, Next] : zip(Tasks, Variants)) {
    Asked.Variant = Next.Name;
    Next.Given.applyTo(Asked);
  }
  for (Task &Asked : Tasks) {
    if (Asked.Host && !Command)
      for (const std::string &Folder : Asked.Source.Options.IncludeFolders)
        Asked.Host->Command.push_back("-I" + Folder);
    CommandLine.applyTo(Asked);
    if (!Listed || Listed->Files.size() == 1)
      continue;
    // Fragments come after every -include, as on the host.
    Settings Fragments{Listed->Given.From};
    for (const std::string &Part :
         drop_end(Listed->Files, std::max<size_t>(joined().size(), 1))) {
      Fragments.Options.ForcedIncludes.push_back(Part);
      append_values(Fragments.Options.Spelled, "-include", displayPath(Part));
    }
    Fragments.applyTo(Asked);
  }
  return forEachTarget(Tasks, CommandLine);
}

void nameVariants(MutableArrayRef<Task> Tasks) {
  std::map<std::pair<StringRef, StringRef>, std::vector<Task *>> ByFile;
  for (Task &Asked : Tasks)
    ByFile[{Asked.Source.File, Asked.On.Target}].push_back(&Asked);
  for (const auto &[File, Kin] : ByFile) {
    for (Task *Asked : Kin) {
      if (Kin.size() == 1 || !Asked->Variant.empty())
        continue;
      std::vector<std::string> Own = Asked->Source.Options.Spelled;
      erase_if(Own, [&](const std::string &Word) {
        return all_of(Kin, [&](const Task *Other) {
          return is_contained(Other->Source.Options.Spelled, Word);
        });
      });
      Asked->Variant = Own.empty() ? "default" : join(Own, " ");
    }
  }
}

} // namespace clcheck
