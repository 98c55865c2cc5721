#include "Output/ResourceTable.h"
#include "Output/Table.h"
#include "Support/Paths.h"

using namespace llvm;

namespace clcheck {

void printResources(const Report &Outcome, raw_ostream &OS) {
  std::vector<TableRow> Rows;
  for (const ProgramReport &Entry : Outcome.Programs) {
    std::string File = displayPath(Entry.File);
    if (!Entry.Variant.empty())
      File += " (" + Entry.Variant + ")";
    for (const auto &[Target, Needs] : Entry.Needs) {
      Rows.push_back({File, Needs.Kernel, Target});
      for (const ResourceColumn &Column : ResourceColumns)
        Rows.back().push_back(Needs.*Column.Figure == Resources::Unknown
                                  ? "-"
                                  : std::to_string(Needs.*Column.Figure));
    }
  }
  // One kernel's targets stand together.
  stable_sort(Rows, [](const TableRow &Left, const TableRow &Right) {
    return std::tie(Left[0], Left[1]) < std::tie(Right[0], Right[1]);
  });
  TableRow Headings = {"file", "kernel", "target"};
  unsigned TextColumns = Headings.size();
  for (const ResourceColumn &Column : ResourceColumns)
    Headings.push_back(Column.Heading.str());
  printTable(Headings, Rows, TextColumns, OS);
}

} // namespace clcheck
