#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"

using namespace clang;

namespace clcheck {
namespace {

class HostUnfinishedTransfer final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    // The first use is the one to put the wait before.
    llvm::DenseSet<const Stmt *> Reported;
    for (const Misuse &Next : Host.trace().Misuses) {
      StringRef Deed = deedOf(Next);
      if (Deed.empty() || !Reported.insert(Next.Cause).second)
        continue;
      const auto *Block = dyn_cast<CompoundStmt>(Next.At.Node);
      Finding &Found =
          Report
              .warn(Block ? Host.parsed().locator().locate(Block->getRBracLoc())
                          : Host.locate(*Next.At.Node),
                    "{0} {1} while a transfer may still use it", Next.Subject,
                    Deed)
              .note(Host.locate(*Next.Cause),
                    "nothing waits for this transfer; make it block with "
                    "CL_TRUE, or wait for "
                    "its event or its queue")
              .anchor();
      Host.noteCallers(Found, Next.At);
    }
  }

private:
  static StringRef deedOf(const Misuse &Seen) {
    switch (Seen.Is) {
    case Misuse::Kind::ReadInTransfer:
      return "is read";
    case Misuse::Kind::ChangedInTransfer:
      return "is changed";
    case Misuse::Kind::FreedInTransfer:
      return isa<Expr>(Seen.At.Node) ? "is freed" : "goes out of scope";
    default:
      return "";
    }
  }
};

const RegisterRule<HostUnfinishedTransfer>
    Entry("host-unfinished-transfer", RuleGroup::Host,
          "host memory that is used while a non-blocking transfer may use it");

} // namespace
} // namespace clcheck
