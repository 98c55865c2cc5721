#ifndef CLCHECK_SESSION_SUMMARY_H
#define CLCHECK_SESSION_SUMMARY_H

#include "Core/Report.h"
#include "Session/Run.h"
#include "Session/Workspace.h"

namespace clcheck {

enum class BaselineUse : uint8_t { Filter, Update };

struct SummarySettings {
  BaselineUse Baselines = BaselineUse::Filter;
  bool WantsResources = false;
};

/// Merges what is said about each program into one report, less what comments,
/// settings and baselines hide.
Report summarize(Workspace &Project, const Selection &Chosen, RunResult Done,
                 SummarySettings Settings);

} // namespace clcheck

#endif
