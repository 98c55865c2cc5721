// RUN: %{expect} %s --only=host --disable=host-build-log
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <numeric>

static const char *Source = R"(
kernel void twice(global const float *in, global float *out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
})";

void functor(cl::CommandQueue &Queue, cl::Program &Program, std::vector<float> &Data) {
  cl::KernelFunctor<cl::Buffer, cl::Buffer> Twice(Program, "twice");
  cl::Buffer In(Queue, Data.begin(), Data.end(), true), Out(CL_MEM_WRITE_ONLY, 4 * Data.size());
  Twice(cl::EnqueueArgs(Queue, Data.size()), In, Out);
  Twice(cl::EnqueueArgs(Queue, (Data.size() + 63) / 64 * 64, 64), In, Out); // warning: writes outside 'out'
}

float early(cl::CommandQueue &Queue, cl::Buffer &From, int Count) {
  std::vector<float> Result(Count);
  cl::Event Done;
  Queue.enqueueReadBuffer(From, CL_FALSE, 0, 4 * Count, Result.data(), nullptr, &Done);
  Done.wait();
  float First = Result[0];
  Queue.enqueueReadBuffer(From, CL_FALSE, 0, 4 * Count, Result.data());
  for (float Next : Result) // warning: 'Result' is read while
    First += Next;
  return First;
}

void doubles(cl::CommandQueue &Queue, cl::Program &Program, cl::Buffer &Out) {
  std::vector<double> Data(64);
  cl::Buffer In(CL_MEM_READ_ONLY, 512);
  cl::copy(Queue, Data.begin(), Data.end(), In); // warning: 'double' is not laid out
  cl::Kernel Twice(Program, "twice");
  Twice.setArg(0, In);
  Twice.setArg(1, Out);
  Queue.enqueueNDRangeKernel(Twice, cl::NullRange, cl::NDRange(64));
}

void query(cl::Device &Device) {
  int Bytes;
  Device.getInfo(CL_DEVICE_LOCAL_MEM_SIZE, &Bytes); // warning: is a 'cl_ulong'
}

class Doubler {
public:
  Doubler(cl::Context &Context, size_t Count)
      : Count(Count), Queue(Context), In(Context, CL_MEM_READ_ONLY, Count * sizeof(float)),
        Out(Context, CL_MEM_WRITE_ONLY, Count * sizeof(float)) {
    Twice = cl::Kernel(cl::Program(Context, Source, true), "twice");
    Twice.setArg(0, In);
    Twice.setArg(1, Out);
  }
  void load(const float *From) { Queue.enqueueWriteBuffer(In, CL_TRUE, 0, 4 * Count, From); }
  void run() {
    Queue.enqueueNDRangeKernel(Twice, cl::NullRange, Count); // warning: takes values from 'in'
  }

private:
  size_t Count;
  cl::CommandQueue Queue;
  cl::Buffer In, Out;
  cl::Kernel Twice;
};

void forgetsToLoad(cl::Context &Context, size_t Count) {
  Doubler Engine(Context, Count);
  Engine.run(); // note: called from here
}

float algorithm(cl::CommandQueue &Queue, cl::Buffer &From) {
  std::vector<float> Result(8);
  auto Fetch = [&] { Queue.enqueueReadBuffer(From, CL_FALSE, 0, 32, Result.data()); };
  Fetch();
  return std::accumulate(Result.begin(), Result.end(), 0.f); // warning: 'Result' is read
}

void owned(cl::CommandQueue &Queue, cl::Buffer &To, size_t Count) {
  auto Staging = std::make_unique<float[]>(Count);
  Queue.enqueueWriteBuffer(To, CL_FALSE, 0, 4 * Count, Staging.get());
} // warning: 'Staging' goes out of scope

void edited(cl::Context &Context, std::vector<double> &Data) {
  std::string Text = Source;
  Text.replace(Text.find("float"), 5, "double");
  cl::Kernel Twice(cl::Program(Context, Text, true), "twice"); // gap: kernel source
  Twice.setArg(0, cl::Buffer(Context, Data.begin(), Data.end(), true));
}
