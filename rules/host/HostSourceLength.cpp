#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"

using namespace clang;

namespace clcheck {
namespace {

/// The driver then reads on into whatever lies behind the text.
class HostSourceLength final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    // One function that reads files is one fault, however often it is called.
    llvm::DenseSet<const Stmt *> Reported;
    for (const Misuse &Next : Host.trace().Misuses) {
      if (Next.Is != Misuse::Kind::Unterminated ||
          !Reported.insert(Next.Cause).second)
        continue;
      Finding &Found =
          Report
              .warn(
                  Host.locate(*Next.At.Node),
                  "{0} has no zero at its end, and is passed without a length",
                  Next.Subject)
              .note(Host.locate(*Next.Cause),
                    "it is filled here; store a '\\0' behind the text, or pass "
                    "its length")
              .anchor();
      Host.noteCallers(Found, Next.At);
    }
  }
};

const RegisterRule<HostSourceLength>
    Entry("host-source-length", RuleGroup::Host,
          "source text with neither a terminator nor a length");

} // namespace
} // namespace clcheck
