#include "Project/Recipe.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace clcheck {

std::vector<std::string> Recipe::parts() const {
  if (Listed)
    return Listed->Files;
  std::vector<std::string> Parts;
  if (Command)
    Parts = Command->Given.Options.ForcedIncludes;
  Parts.push_back(File);
  return Parts;
}

std::string Recipe::problem() const {
  if (Command && !Command->Problem.empty())
    return formatv("{0}, in the entry for {1}: {2}",
                   displayPath(Command->Given.From.File), displayPath(File),
                   Command->Problem);
  if (Listed)
    for (const std::string &Part : Listed->Files)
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

static std::vector<Program> forEachTarget(ArrayRef<Program> Programs,
                                          const Settings &CommandLine) {
  bool Builds = CommandLine.Device != NoDevice;
  std::vector<Program> Result;
  for (const Program &Source : Programs) {
    if (CommandLine.Targets.empty() || CommandLine.TargetsDevice ||
        (Builds && !CommandLine.Device.empty()))
      Result.push_back(Source);
    if (CommandLine.TargetsDevice && Builds) {
      Result.back().NeedsDevice = true;
      if (Source.Device == NoDevice)
        Result.back().Device = "auto";
    }
    for (const OfflineTarget &Target : CommandLine.Targets) {
      Program &Added = Result.emplace_back(Source);
      Added.Target = Target.Name;
      Added.Pinned = Target.profile(CommandLine.Pinned);
      Added.Device = Builds ? OfflineDevice : NoDevice;
    }
  }
  // A device older than the default language gets its own.
  for (Program &Source : Result)
    if (Source.Pinned && !Source.Options.Stated &&
        Source.Pinned->DeviceVersion < Language().Version)
      Source.Options.Stated = cantFail(Language::parse(
          Source.Pinned->DeviceVersion == 100 ? "CL1.0" : "CL1.1"));
  return Result;
}

std::vector<Program> Recipe::programs(const Settings &CommandLine) const {
  Program Base;
  Base.File = File;
  if (Command) {
    Base.Options.Folder = Command->Given.Options.Folder;
    Command->Given.applyTo(Base);
    Base.Recorded = Command->Given.Recorded;
  }
  if (Is != Kind::Kernels) {
    Base.IsOptional = Is == Kind::OptionalHost;
    Base.HostCommand = Command ? Command->Given.HostCommand
                               : commandFor(File, CommandLine.Options);
  }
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
  std::vector<Program> Programs(std::max<size_t>(Variants.size(), 1), Base);
  for (auto [Source, Next] : zip(Programs, Variants)) {
    Source.Variant = Next.Name;
    Next.Given.applyTo(Source);
  }
  for (Program &Source : Programs) {
    CommandLine.applyTo(Source);
    if (!Listed || Listed->Files.size() == 1)
      continue;
    // Fragments come after every -include, as on the host.
    Settings Fragments{Listed->Given.From};
    for (const std::string &Part : drop_end(Listed->Files)) {
      Fragments.Options.ForcedIncludes.push_back(Part);
      append_values(Fragments.Options.Spelled, "-include", displayPath(Part));
    }
    Fragments.applyTo(Source);
  }
  return forEachTarget(Programs, CommandLine);
}

void nameVariants(MutableArrayRef<Program> Programs) {
  std::map<std::pair<StringRef, StringRef>, std::vector<Program *>> ByFile;
  for (Program &Source : Programs)
    ByFile[{Source.File, Source.Target}].push_back(&Source);
  for (const auto &[File, Kin] : ByFile) {
    for (Program *Source : Kin) {
      if (Kin.size() == 1 || !Source->Variant.empty())
        continue;
      std::vector<std::string> Own = Source->Options.Spelled;
      erase_if(Own, [&](const std::string &Word) {
        return all_of(Kin, [&](const Program *Other) {
          return is_contained(Other->Options.Spelled, Word);
        });
      });
      Source->Variant = Own.empty() ? "default" : join(Own, " ");
    }
  }
}

} // namespace clcheck
