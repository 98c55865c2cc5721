#ifndef CLCHECK_OUTPUT_DEVICELIST_H
#define CLCHECK_OUTPUT_DEVICELIST_H

#include "Device/Protocol.h"
#include "llvm/Support/raw_ostream.h"

namespace clcheck {

void printDevicesText(const Inventory &Found, llvm::raw_ostream &OS);
void printDevicesJson(const Inventory &Found, llvm::raw_ostream &OS);

} // namespace clcheck

#endif
