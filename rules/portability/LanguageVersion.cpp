#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"

namespace clcheck {
namespace {

/// With no -cl-std, drivers differ in the language that they compile. Where one
/// is stated they agree, and Clang's errors stand.
class LanguageVersion final : public Rule {
public:
  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    llvm::ArrayRef<Finding> Errors = Source.parsed().errorsInDefaultLanguage();
    if (Errors.empty())
      return;
    const Finding &First = Errors.front();
    Finding &Found = Report.warn(
        First.At,
        "this is not OpenCL C {0}, which most drivers compile when there is no "
        "-cl-std; the file is read as OpenCL C {1}",
        versionName(Language().Version), versionName(Source.languageVersion()));
    Found.note(First.At, "in OpenCL C {0}: {1}",
               versionName(Language().Version), First.Message);
    llvm::append_range(Found.Notes, First.Notes);
    Found.note(First.At,
               "if the later version is meant, build with -cl-std={0}",
               Source.parsed().source().language().Standard);
    // Each driver that reads it as 1.2 has its own words for these.
    for (const Finding &Error : Errors)
      Found.Claims.push_back({.At = Error.At, .IsForErrorsOnly = true});
  }
};

const RegisterRule<LanguageVersion>
    Entry("language-version", RuleGroup::Portability,
          "code that needs a later OpenCL C than the options ask for");

} // namespace
} // namespace clcheck
