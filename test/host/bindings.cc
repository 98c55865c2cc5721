// RUN: %{expect} %s -DCHECKS
// RUN: %{expect} %s -DCL_HPP_ENABLE_EXCEPTIONS -DTHROWS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

struct Blur {
  static constexpr const char *Source = R"(
kernel void blur(global float *out, local float *tile, int n) {
  { int n = 1; out[n] = 0; } // warning: [shadowed-parameter]
})";
};

void wrong(cl::Context &Context, std::size_t Count) {
  cl::Program Program(Context, Blur::Source);
  try {
    if (Program.build("-DUNUSED") != CL_SUCCESS) return; // warning: build log is never read
  } catch (...) { return; }
  cl::Kernel Kernel(Program, "blur");
  cl::Buffer Out(Context, CL_MEM_READ_ONLY, 64);
  Kernel.setArg(0, Out); // warning: CL_MEM_READ_ONLY
  Kernel.setArg(1, cl::Local(64));
  Kernel.setArg(2, Count); // warning: but is given 8
  cl::CommandQueue Queue(Context);
  cl::Event Done, Never;
  if (Queue.enqueueNDRangeKernel(Kernel, cl::NullRange, 8, 8, nullptr, &Done)) return;
  Done.wait();
  Done.getProfilingInfo<CL_PROFILING_COMMAND_END>(); // warning: records no times
  Never.wait(); // warning: 'Never' is used, but was never set
}

void right(cl::Context &Context, cl::Program &Program, cl::CommandQueue &Queue, int Count) {
  cl::Kernel Kernel(Program, "blur");
  cl::Buffer Out(Context, CL_MEM_WRITE_ONLY, 64);
  Kernel.setArg(0, Out);
  Kernel.setArg(1, cl::Local(64));
  Kernel.setArg(2, Count);
  cl::Event Done;
  if (Queue.enqueueNDRangeKernel(Kernel, cl::NullRange, 8, 8, nullptr, &Done)) return;
  [&] { Done.wait(); }();
  Done.getProfilingInfo<CL_PROFILING_COMMAND_END>();
}

#ifdef THROWS
cl::Platform throwing() {
  std::vector<cl::Platform> All;
  cl::Platform::get(&All);
  return All[0];
}
#else
cl::Platform unchecked() {
  std::vector<cl::Platform> All;
  cl::Platform::get(&All); // only CHECKS warning: status of 'cl::Platform::get' is ignored
  return All[0];
}
#endif
cl::Platform tested() {
  std::vector<cl::Platform> All;
  cl::Platform::get(&All);
  return All.empty() ? cl::Platform() : All[0];
}

struct Checked { void operator=(cl_int Status); };
void checkedByClass(cl::CommandQueue &Queue, cl::Kernel &Kernel, cl::Buffer &From, int *To) {
  Checked Status;
  Status = Queue.enqueueNDRangeKernel(Kernel, cl::NullRange, 64);
  Status = Queue.enqueueReadBuffer(From, CL_TRUE, 0, 4, To);
}
struct Guard { cl::CommandQueue Queue; ~Guard() { Queue.finish(); } };
cl_ulong waitsInDestructor(cl::CommandQueue &Queue, cl::Kernel &Kernel) {
  cl::Event Done;
  {
    Guard Waits{Queue};
    if (Queue.enqueueNDRangeKernel(Kernel, cl::NullRange, 64, cl::NullRange, nullptr, &Done)) return 0;
  }
  return Done.getProfilingInfo<CL_PROFILING_COMMAND_END>();
}
