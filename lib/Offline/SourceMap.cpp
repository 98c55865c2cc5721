#include "Offline/SourceMap.h"
#include "Support/Paths.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace clcheck {

static std::string pathOf(const DIScope &Scope) {
  return normalPath(Scope.getFilename(), Scope.getDirectory());
}

SourceMap::SourceMap(Module &Code, std::string File) : File(std::move(File)) {
  for (Function &Next : Code) {
    if (const DISubprogram *Described = Next.getSubprogram())
      Functions[Next.getName()] = {pathOf(*Described), Described->getLine(), 1};
    for (Instruction &Step : instructions(Next)) {
      const DILocation *Place = Step.getDebugLoc();
      auto At = [&] {
        return Place ? Location{pathOf(*Place->getScope()), Place->getLine(),
                                Place->getColumn()}
                     : ofFunction(Next.getName());
      };
      for (const Value *Operand : Step.operand_values())
        if (const auto *Named =
                dyn_cast<GlobalValue>(getUnderlyingObject(Operand));
            Named && Named->isDeclaration() &&
            !Named->getName().starts_with("llvm."))
          Uses[Named->getName()].push_back(At());
      if (!Step.getMetadata("srcloc"))
        continue;
      Assembly.push_back(At());
      Step.setMetadata("srcloc",
                       MDNode::get(Code.getContext(),
                                   ConstantAsMetadata::get(ConstantInt::get(
                                       Type::getInt64Ty(Code.getContext()),
                                       Assembly.size()))));
    }
  }
  StripDebugInfo(Code);
}

Location SourceMap::ofFunction(StringRef Name) const {
  return Functions.contains(Name) ? Functions.at(Name) : Location{File};
}

Location SourceMap::ofAssembly(uint64_t Cookie) const {
  return Cookie - 1 < Assembly.size() ? Assembly[Cookie - 1] : Location{File};
}

std::vector<Location> SourceMap::usesOf(StringRef Name) const {
  return Uses.contains(Name) ? Uses.at(Name) : std::vector<Location>{{File}};
}

} // namespace clcheck
