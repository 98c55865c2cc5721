#ifndef CLCHECK_FRONTEND_TOKENWATCH_H
#define CLCHECK_FRONTEND_TOKENWATCH_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace clcheck {

class DefinitionRecorder;

/// Ends the process once preprocessing passes MostTokens.
///
/// Lint's machine has no class of registers but "r". ForLint shows it a
/// vendor's output constraint, such as "=l" or "+v", as that one, and leaves
/// the constraint for the real compiler to judge. Recorder is shown each token
/// of such a reading.
void watchTokens(clang::Preprocessor &Tokens, bool ForLint,
                 DefinitionRecorder &Recorder);

} // namespace clcheck

#endif
