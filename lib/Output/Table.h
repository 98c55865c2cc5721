#ifndef CLCHECK_OUTPUT_TABLE_H
#define CLCHECK_OUTPUT_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include <string>
#include <vector>

namespace clcheck {

using TableRow = std::vector<std::string>;

/// The columns after the first TextColumns hold numbers. With no rows, nothing
/// is printed.
void printTable(const TableRow &Headings, llvm::ArrayRef<TableRow> Rows,
                unsigned TextColumns, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
