#include "Session/WhereDefined.h"
#include "Project/ProjectIndex.h"
#include "Support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace clcheck {

/// Outside a repository, the working directory may be all of a disk.
static std::string rootFor(Workspace &Project, const std::string &File) {
  if (const Configuration *Config = Project.files().configurationFor(File))
    return Config->Folder;
  std::string Root = repositoryRoot();
  return Root.empty() || pathBelow(File, Root).empty() ? "" : Root;
}

static void noteDefinition(Note &Said, StringRef Name, StringRef File,
                           const ProjectIndex &Index) {
  std::vector<ProjectIndex::Setting> Settings = Index.settingsOf(Name, File);
  auto Definitions = Index.definitionsOf(Name, File);
  if (!Settings.empty() && (Settings.front().IsOption || Definitions.empty())) {
    Said.At = Settings.front().At;
    Said.Message += Settings.front().IsOption ? ", which the host passes here"
                                              : ", which the host defines here";
  } else if (!Definitions.empty()) {
    auto [In, Defined] = Definitions.front();
    auto [Line, Column] = In->Lines.placeOf(Defined->Offset);
    Said.At = {In->Path, Line, Column};
    Said.Message += In->Path == File && In->Parts.branchAt(Defined->Offset)
                        ? ", which is defined here under an #if"
                        : ", which is defined here";
  }
}

void noteDefinitions(Workspace &Project,
                     MutableArrayRef<CheckedProgram> Programs) {
  std::map<std::string, ProjectIndex> Indices;
  for (CheckedProgram &Checked : Programs) {
    auto Cause = find_if(Checked.Linted.Findings,
                         std::mem_fn(&Finding::hidesConsequences));
    const std::string &File = Checked.Asked.Source.File;
    if (Checked.Linted.MissingNames.empty() ||
        Cause == Checked.Linted.Findings.end() || File == StandardInputName)
      continue;
    std::string Root = rootFor(Project, File);
    Depth Reach = Root.empty() ? Depth::Folder : Depth::Tree;
    if (Root.empty())
      Root = sys::path::parent_path(File);
    const ProjectIndex &Index =
        Indices.try_emplace(Root, Root, Reach).first->second;
    for (const std::string &Name : Checked.Linted.MissingNames)
      for (Note &Said : Cause->Notes)
        if (StringRef(Said.Message).starts_with("'" + Name + "' seems to be"))
          noteDefinition(Said, Name, File, Index);
  }
}

} // namespace clcheck
