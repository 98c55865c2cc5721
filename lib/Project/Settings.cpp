#include "Project/Settings.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

void Settings::applyTo(Task &Target) const {
  std::vector<std::string> Words = Options.Spelled;
  Target.Source.Options.append(Options);
  Target.Facts.overrideWith(Facts);
  for (const std::string &Fact : Facts.spelled())
    Words.push_back("--" + Fact);

  Target.Checks.Rules.apply(Rules);
  std::array<std::vector<StringRef>, 2> Switched;
  for (auto [Rule, IsOn] : Rules.IsOn)
    Switched[IsOn].push_back(Rule);
  if (!Switched[1].empty())
    Words.push_back((Rules.StartsEmpty ? "--only=" : "--enable=") +
                    join(Switched[1], ","));
  if (!Switched[0].empty())
    Words.push_back("--disable=" + join(Switched[0], ","));

  if (Pinned) {
    Target.On.Pinned = Pinned;
    Words.push_back("--profile=" + Pinned->Name);
  }
  if (!Device.empty()) {
    Target.On.Device = Device;
    Words.push_back(Device == NoDevice ? "--no-build" : "--device=" + Device);
  }
  if (!Baseline.empty()) {
    Target.Checks.Baseline = Baseline;
    Words.push_back("--baseline=" + displayPath(Baseline));
  }
  if (!Kernel.empty()) {
    Target.Checks.Kernel = Kernel;
    Words.push_back("--kernel=" + Kernel);
  }
  Target.Origins.push_back({From.File, From.Line, std::move(Words)});
}

} // namespace clcheck
