#ifndef CLCHECK_OUTPUT_PROGRESS_H
#define CLCHECK_OUTPUT_PROGRESS_H

#include <chrono>
#include <cstddef>

namespace clcheck {

/// A count on standard error, if that is a terminal and the run takes long. It
/// is gone again when this is destroyed.
class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine();

  void show(size_t Done, size_t Total);

private:
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  size_t Width = 0;
};

} // namespace clcheck

#endif
