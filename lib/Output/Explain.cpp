#include "Output/Explain.h"
#include "Core/Rule.h"
#include "Device/Status.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

namespace {
struct Page {
  StringLiteral File;
  StringLiteral Text;
};
} // namespace

static constexpr Page Pages[] = {
#include "RulePages.inc"
};

static void printWrapped(StringRef Text, raw_ostream &OS) {
  constexpr size_t Width = 78;
  while (!Text.empty()) {
    size_t End = Text.size() <= Width ? Text.size() : Text.rfind(' ', Width);
    OS << Text.substr(0, End) << '\n';
    Text = Text.substr(End).ltrim();
  }
}

StringRef pageOf(StringRef Rule) {
  for (const Page &Candidate : Pages)
    if (Candidate.File.drop_back(strlen(".md")) == Rule)
      return Candidate.Text;
  return "";
}

Error explain(StringRef Topic, raw_ostream &OS) {
  std::vector<StringRef> Known;
  if (StringRef Text = pageOf(Topic); !Text.empty()) {
    OS << Text;
    return Error::success();
  }
  for (const RuleInfo &Info : allRules())
    Known.push_back(Info.Name);
  if (const Status *Found = findStatus(Topic)) {
    OS << statusName(Found->Code) << "\n\n";
    printWrapped(Found->Causes, OS);
    return Error::success();
  }
  if (int64_t Code = 0; !Topic.getAsInteger(10, Code))
    return failure("{0} is not a core or Khronos status; it may be a vendor's",
                   Topic);
  for (const Status &Candidate : allStatuses())
    Known.push_back(Candidate.Name);
  return failure("'{0}' is neither a rule nor an OpenCL status{1}", Topic,
                 didYouMean(Topic, Known));
}

void listRules(raw_ostream &OS) {
  std::optional<RuleGroup> Group;
  for (const RuleInfo &Info : allRules()) {
    if (std::exchange(Group, Info.Group) != Info.Group)
      OS << nameOf(Info.Group) << '\n';
    OS << formatv("  {0,-25} {1}\n", Info.Name, Info.Summary);
  }
  OS << "\n'clcheck explain RULE' shows a rule's page.\n";
}

} // namespace clcheck
