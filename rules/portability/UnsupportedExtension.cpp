#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "llvm/ADT/MapVector.h"

using llvm::StringRef;

namespace clcheck {
namespace {

/// Guarded code never gets here: the preprocessor has the profile's macros.
class UnsupportedExtension final : public Rule {
public:
  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    // The pragmas for one missing extension and all its uses are one fault.
    for (const ExtensionPragma &Pragma : Source.parsed().pragmas())
      if (Source.isUserCode(Pragma.At) && !isSupported(Pragma.Name, Source))
        Missing[Pragma.Name].Pragmas.push_back(&Pragma);
    unsigned Version = Source.languageVersion();
    auto MentionsOf = [&](const Facility &Lacked) -> Mentions & {
      return Missing[Missing.contains(Lacked.Extension)
                         ? Lacked.Extension
                         : Lacked.macroIn(Version)];
    };
    for (const Rejection &Rejected : Source.parsed().rejections())
      MentionsOf(*Rejected.Lacks.Of)
          .Uses.push_back({Rejected.Error.At, Rejected.Lacks.What,
                           Rejected.Lacks.Keyword, /*IsError=*/true});
    for (const ExtensionUse &Used : Source.extensionUses()) {
      if (Used.Needs->isSupported(Source.profile(), Version))
        continue;
      Source.keep(Used.Within);
      MentionsOf(*Used.Needs)
          .Uses.push_back(
              {Source.locate(Used.At, Used.At), Used.What, Used.Keyword});
    }
    for (const auto &[Name, Places] : Missing)
      report(Name, Places, Source, Report);
  }

private:
  struct Use {
    Location At;
    StringRef What, Keyword;
    /// Clang rejects it under the profile.
    bool IsError = false;
  };
  struct Mentions {
    llvm::SmallVector<const ExtensionPragma *> Pragmas;
    std::vector<Use> Uses;
  };

  static bool isSupported(StringRef Name, const SourceFacts &Source) {
    // Clang's own extensions belong to the compiler; no device lists them.
    if (Name == "all" || Name.contains("cl_clang_"))
      return true;
    const Facility *Known = facilityNamed(Name);
    unsigned Version = Source.languageVersion();
    return Known ? Known->isSupported(Source.profile(), Version)
                 : Source.profile().has(Name);
  }

  static std::string whyNot(StringRef Name, const SourceFacts &Source) {
    const Facility *Known = facilityNamed(Name);
    if (Known && Source.languageVersion() < Known->Since)
      return llvm::formatv("not available before -cl-std=CL{0}",
                           versionName(Known->Since));
    if (Source.profile().Name == "generic")
      return "not supported by the generic profile, which has only Khronos "
             "extensions";
    return "not supported by " + Source.profile().Name;
  }

  static void report(StringRef Name, const Mentions &Places,
                     const SourceFacts &Source, Reporter &Report) {
    Location At = Places.Pragmas.empty() ? Places.Uses[0].At
                                         : Source.locate(Places.Pragmas[0]->At,
                                                         Places.Pragmas[0]->At);
    StringRef Meant = closestName(Name, knownCapabilities());
    bool IsMisspelt = !Meant.empty() && Meant != Name;
    std::string Message;
    if (IsMisspelt)
      Message = llvm::formatv("unknown extension '{0}'; did you mean '{1}'?",
                              Name, Meant);
    else if (Places.Pragmas.empty())
      Message = llvm::formatv("{0} needs '{1}', which is {2}",
                              Places.Uses[0].What, Name, whyNot(Name, Source));
    else
      Message = llvm::formatv("'{0}' is {1}", Name, whyNot(Name, Source));

    Finding &Found = Report.warn(At, "{0}", Message);
    Found.RestsOnProfile = true;
    if (!Places.Pragmas.empty() && !Places.Uses.empty())
      Found.note(Places.Uses[0].At, "{0} needs it", Places.Uses[0].What);
    const Facility *Known = facilityNamed(Name);
    if (!IsMisspelt && (!Known || Source.languageVersion() >= Known->Since))
      Found.note(At, "if the code can do without it, put it under '#ifdef {0}'",
                 Name);
    if (Known && !isKhronos(Name) && Source.profile().Name == "generic")
      Found.note(At,
                 "if it is meant for that vendor's devices, check it with {0}",
                 Known->VendorProfile.empty()
                     ? "-cl-ext=+" + Name.str()
                     : "--profile=" + Known->VendorProfile.str());
    for (const ExtensionPragma *Pragma : Places.Pragmas)
      Found.supersedes(Source.locate(Pragma->At), Name);
    for (const Use &Used : Places.Uses) {
      Found.supersedes(Used.At, Used.Keyword).supersedes(Used.At, Name);
      if (Used.IsError)
        Found.Claims.push_back({.At = Used.At, .IsForErrorsOnly = true});
    }
  }

  llvm::MapVector<StringRef, Mentions> Missing;
};

const RegisterRule<UnsupportedExtension>
    Entry("unsupported-extension", RuleGroup::Portability,
          "an extension or feature that the device lacks, or a misspelt one");

} // namespace
} // namespace clcheck
