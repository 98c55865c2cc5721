#include "Output/Table.h"
#include "Support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace clcheck {

static unsigned widthOf(StringRef Cell) {
  return std::max(0, sys::unicode::columnWidthUTF8(printable(Cell)));
}

void printTable(const TableRow &Headings, ArrayRef<TableRow> Rows,
                unsigned TextColumns, raw_ostream &OS) {
  if (Rows.empty())
    return;
  std::vector<TableRow> All = {Headings};
  append_range(All, Rows);
  std::vector<unsigned> Widths(Headings.size());
  for (const TableRow &Row : All)
    for (auto [Width, Cell] : zip(Widths, Row))
      Width = std::max(Width, widthOf(Cell));
  for (const TableRow &Row : All) {
    for (auto [Index, Width, Cell] : enumerate(Widths, Row)) {
      unsigned Padding = Width - widthOf(Cell);
      bool IsText = Index < TextColumns;
      OS.indent((Index ? 2 : 0) + (IsText ? 0 : Padding)) << printable(Cell);
      OS.indent(IsText ? Padding : 0);
    }
    OS << '\n';
  }
}

} // namespace clcheck
