#ifndef CLCHECK_OUTPUT_RESOURCETABLE_H
#define CLCHECK_OUTPUT_RESOURCETABLE_H

#include "Core/Report.h"

namespace clcheck {

struct ResourceColumn {
  llvm::StringLiteral Heading, JsonKey;
  int64_t Resources::*Figure;
};

inline constexpr ResourceColumn ResourceColumns[] = {
    {"local", "local_memory", &Resources::Local},
    {"constant", "constant_memory", &Resources::Constant},
    {"private", "private_memory", &Resources::Private},
    {"registers", "registers", &Resources::Registers},
    {"spills", "spills", &Resources::Spills},
    {"occupancy", "occupancy", &Resources::Occupancy}};

/// The table of --report; nothing if that was not asked for.
void printResources(const Report &Outcome, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
