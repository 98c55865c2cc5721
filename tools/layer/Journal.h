#ifndef CLCHECK_LAYER_JOURNAL_H
#define CLCHECK_LAYER_JOURNAL_H

#include "Record/Events.h"
#include "Support/Wire.h"

namespace clcheck {

/// Writes at once, so that a crash loses nothing.
void appendToJournal(EventKind Kind, const std::string &Encoded);

template <typename T> void journal(EventKind Kind, T Event) {
  appendToJournal(Kind, wire::encode(std::move(Event)));
}

} // namespace clcheck

#endif
