#include "Session/Check.h"
#include "Session/Embedded.h"
#include "Session/Fixes.h"
#include "Session/Gaps.h"
#include "Session/Replay.h"
#include "Session/WhereDefined.h"

using namespace llvm;

namespace clcheck {

/// A folder may hold host code for which clcheck lacks the options or headers.
/// A spent limit is trouble all the same.
static CheckedProgram skipIfUnreadable(CheckedProgram Checked) {
  if (!Checked.Asked.Host->IsOptional || !Checked.Linted.HasCompileErrors)
    return Checked;
  Gap Why{Gap::Kind::File, {Checked.Asked.Source.File}, Checked.Linted.Trouble};
  return CheckedProgram::skipped(std::move(Checked.Asked), std::move(Why));
}

/// Checking some programs brings others to light: the strings of a host file,
/// and a file whose #include stands under a condition that is false.
static RunResult runAll(Workspace &Project, Selection &Chosen,
                        const RunSettings &Settings) {
  RunResult All;
  std::vector<Task> Tasks = std::exchange(Chosen.Tasks, {});
  do {
    RunResult Round = run(std::exchange(Tasks, {}), Settings);
    append_range(All.Troubles, Round.Troubles);
    if (All.NotBuilt.empty())
      All.NotBuilt = Round.NotBuilt;
    EmbeddedTasks Strings = embeddedTasks(Round.Programs);
    append_range(Tasks, Strings.Tasks);
    append_range(Chosen.Gaps, Strings.Gaps);
    for (CheckedProgram &Checked : Round.Programs) {
      if (Checked.Asked.Within)
        Checked = placeInHost(std::move(Checked));
      else if (Checked.Asked.Host)
        Checked = skipIfUnreadable(std::move(Checked));
      All.Programs.push_back(std::move(Checked));
    }
    Selection Alone = Project.selectAlone(
        unreadFiles(std::exchange(Chosen.Included, {}), All.Programs));
    append_range(Tasks, Alone.Tasks);
    append_range(Chosen.Gaps, Alone.Gaps);
    append_range(Chosen.Troubles, Alone.Troubles);
  } while (!Tasks.empty());
  return All;
}

Report check(Workspace &Project, ArrayRef<std::string> Names,
             const RunSettings &Settings, BaselineUse Use) {
  Selection Chosen = Project.select(Names);
  RunResult Done = runAll(Project, Chosen, Settings);
  Done.Programs = demoteDisputedFixes(replay(std::move(Done.Programs)));
  if (Settings.SearchesProject)
    noteDefinitions(Project, Done.Programs);
  return summarize(Project, Chosen, std::move(Done),
                   {Use, Settings.Extras.WantsResources});
}

} // namespace clcheck
