#include "Device/Status.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace clcheck {

static constexpr Status Statuses[] = {
    {0, "CL_SUCCESS",
     "The call succeeded. For clBuildProgram, the build log may still hold "
     "warnings."},
    {-1, "CL_DEVICE_NOT_FOUND",
     "The platform has no device of the requested type. Often "
     "CL_DEVICE_TYPE_GPU was asked of the first platform, which is a CPU "
     "runtime; try every platform."},
    {-2, "CL_DEVICE_NOT_AVAILABLE",
     "The device exists but cannot be used now: another process holds it "
     "exclusively, or its kernel module is not ready."},
    {-3, "CL_COMPILER_NOT_AVAILABLE",
     "The device cannot build source. It is an embedded or FPGA device that "
     "takes binaries only, or the driver's compiler library is not installed."},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "The device is out of memory. Drivers allocate on first use, so this "
     "comes from an enqueue and not from clCreateBuffer. Look for leaked "
     "buffers."},
    {-5, "CL_OUT_OF_RESOURCES",
     "The device lacks something that the command needs, such as registers or "
     "local memory for this work-group size. Several GPU drivers also return "
     "it, from a later call, after a kernel accessed memory out of bounds or "
     "ran into the watchdog."},
    {-6, "CL_OUT_OF_HOST_MEMORY",
     "The driver could not allocate host memory. Look for leaked events and "
     "other handles. Some drivers also return it when they cannot open the "
     "device."},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "The queue was created without CL_QUEUE_PROFILING_ENABLE, the command has "
     "not finished, or the event is a user event."},
    {-8, "CL_MEM_COPY_OVERLAP",
     "A copy's source and destination overlap within one buffer or image."},
    {-9, "CL_IMAGE_FORMAT_MISMATCH",
     "The two images of a copy have different formats."},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "The device lacks this pair of channel order and type. Three-channel "
     "formats are rare; ask clGetSupportedImageFormats."},
    {-11, "CL_BUILD_PROGRAM_FAILURE",
     "The program did not compile or link. The reason is in the build log "
     "(clGetProgramBuildInfo with CL_PROGRAM_BUILD_LOG); 'clcheck FILE' shows "
     "it."},
    {-12, "CL_MAP_FAILURE",
     "The region could not be mapped into host memory, usually because it is "
     "too large."},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "A sub-buffer's origin is not a multiple of "
     "CL_DEVICE_MEM_BASE_ADDR_ALIGN, which counts bits."},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "A command that this one waits for has failed. Query each event's "
     "CL_EVENT_COMMAND_EXECUTION_STATUS to find it."},
    {-15, "CL_COMPILE_PROGRAM_FAILURE",
     "clCompileProgram failed. The reason is in the build log."},
    {-16, "CL_LINKER_NOT_AVAILABLE",
     "The device cannot link separately compiled programs."},
    {-17, "CL_LINK_PROGRAM_FAILURE",
     "clLinkProgram failed, usually on a function that is undefined or defined "
     "twice. The reason is in the build log."},
    {-18, "CL_DEVICE_PARTITION_FAILED",
     "The device supports this kind of partition but cannot be divided "
     "further."},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
     "The program was built without -cl-kernel-arg-info, or not from source."},
    {-30, "CL_INVALID_VALUE",
     "An argument is wrong in a way that has no status of its own: a null "
     "pointer, an unknown flag, a result buffer that is too small, or an "
     "offset and size that leave the buffer."},
    {-31, "CL_INVALID_DEVICE_TYPE",
     "The device type is not one of the CL_DEVICE_TYPE_* values."},
    {-32, "CL_INVALID_PLATFORM",
     "The platform handle is not valid. Under an ICD loader a null platform "
     "need not work; get one from clGetPlatformIDs."},
    {-33, "CL_INVALID_DEVICE",
     "The device handle is not valid, or the device does not belong to this "
     "context or program."},
    {-34, "CL_INVALID_CONTEXT",
     "The context is not valid, or the objects in one call belong to different "
     "contexts."},
    {-35, "CL_INVALID_QUEUE_PROPERTIES",
     "The device does not support a requested queue property, most often "
     "out-of-order execution."},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "The queue is not valid or was released. Some GPU drivers also return it "
     "from clFinish after a kernel faulted."},
    {-37, "CL_INVALID_HOST_PTR",
     "A host pointer was given without CL_MEM_USE_HOST_PTR or "
     "CL_MEM_COPY_HOST_PTR, or one of those flags without a pointer."},
    {-38, "CL_INVALID_MEM_OBJECT",
     "The buffer or image is not valid: its creation failed, it was released, "
     "or clSetKernelArg was given the handle in place of its address."},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "The image format is null, or its channel order and type cannot be "
     "combined."},
    {-40, "CL_INVALID_IMAGE_SIZE",
     "An image dimension is beyond the device's limit."},
    {-41, "CL_INVALID_SAMPLER", "The sampler is not valid or was released."},
    {-42, "CL_INVALID_BINARY",
     "The binary is damaged or was made for another device or driver version. "
     "Build from source again."},
    {-43, "CL_INVALID_BUILD_OPTIONS",
     "The driver does not know an option. Many refuse -include, -U, -W flags, "
     "paths with spaces, and a -cl-std that the device lacks."},
    {-44, "CL_INVALID_PROGRAM",
     "The program handle is not valid: its creation failed or it was "
     "released."},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE",
     "The program has not been built for this device. Usually clBuildProgram "
     "failed and its status was ignored."},
    {-46, "CL_INVALID_KERNEL_NAME",
     "The program has no kernel of this name. Check the spelling, the __kernel "
     "qualifier, and any #if around it."},
    {-47, "CL_INVALID_KERNEL_DEFINITION",
     "The kernel's parameters differ between the devices that the program was "
     "built for."},
    {-48, "CL_INVALID_KERNEL",
     "The kernel handle is not valid: clCreateKernel failed or the kernel was "
     "released."},
    {-49, "CL_INVALID_ARG_INDEX",
     "The kernel has no parameter with this index. Indices count from 0."},
    {-50, "CL_INVALID_ARG_VALUE",
     "The value does not suit the parameter: it must be null for a __local "
     "pointer and must not be null for a scalar."},
    {-51, "CL_INVALID_ARG_SIZE",
     "The size is not that of the parameter: size_t passed for int, double for "
     "float, a buffer's length in place of sizeof(cl_mem), or 0 for a __local "
     "pointer."},
    {-52, "CL_INVALID_KERNEL_ARGS",
     "An argument was never set. Often an earlier clSetKernelArg failed "
     "unnoticed."},
    {-53, "CL_INVALID_WORK_DIMENSION",
     "work_dim is 0 or above the device's limit, which is normally 3."},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "The local size does not divide the global size, exceeds "
     "CL_KERNEL_WORK_GROUP_SIZE in total, or differs from "
     "reqd_work_group_size."},
    {-55, "CL_INVALID_WORK_ITEM_SIZE",
     "The local size in one dimension exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES. "
     "The third is often only 64."},
    {-56, "CL_INVALID_GLOBAL_OFFSET",
     "Offset plus global size does not fit the device's size_t, or an offset "
     "was given to an OpenCL 1.0 device."},
    {-57, "CL_INVALID_EVENT_WAIT_LIST",
     "The wait list and its length disagree about being empty, or it holds an "
     "event that is not valid."},
    {-58, "CL_INVALID_EVENT",
     "The event is not valid. Usually the enqueue was passed NULL in its place "
     "and so never filled it in, or it was released."},
    {-59, "CL_INVALID_OPERATION",
     "The call is not allowed in this state or on this device: building a "
     "program that has kernels, using images without image support, or host "
     "access against a buffer's flags."},
    {-60, "CL_INVALID_GL_OBJECT",
     "The OpenGL object does not exist, has no storage yet, or is of another "
     "kind than the call expects."},
    {-61, "CL_INVALID_BUFFER_SIZE",
     "The size is 0 or exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE, which can be a "
     "quarter of the device's memory."},
    {-62, "CL_INVALID_MIP_LEVEL",
     "The mipmap level does not exist, or the driver shares only level 0."},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE",
     "The global size is too large for the device, or before OpenCL 2.1 is "
     "null or 0. An int array passed for a size_t array does this."},
    {-64, "CL_INVALID_PROPERTY",
     "A property is unknown, repeated or has a bad value, or the list lacks "
     "its final 0."},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR",
     "The cl_image_desc is null or inconsistent. Zero it before filling it "
     "in."},
    {-66, "CL_INVALID_COMPILER_OPTIONS",
     "clCompileProgram was given an option that the driver does not know."},
    {-67, "CL_INVALID_LINKER_OPTIONS",
     "clLinkProgram was given an option that the driver does not know; most "
     "compile options are not link options."},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "The partition asks for more sub-devices or compute units than the device "
     "has."},
    {-69, "CL_INVALID_PIPE_SIZE",
     "A pipe's packet size or packet count is 0, or the packet exceeds "
     "CL_DEVICE_PIPE_MAX_PACKET_SIZE."},
    {-70, "CL_INVALID_DEVICE_QUEUE",
     "A queue_t argument was given something other than an on-device queue."},
    {-71, "CL_INVALID_SPEC_ID",
     "The SPIR-V module has no specialisation constant with this id."},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
     "An argument is larger than the MaxByteOffset that the SPIR-V module "
     "declares for it."},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
     "The OpenGL context or share group in the properties is not valid, or "
     "runs on another device or driver."},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR",
     "The ICD loader found no driver: none is installed, its .icd file is "
     "missing from /etc/OpenCL/vendors (common in containers), its library "
     "does not load, or OCL_ICD_VENDORS points elsewhere. 'clcheck devices' "
     "says which."},
    {-1002, "CL_INVALID_D3D10_DEVICE_KHR",
     "The Direct3D 10 device cannot share with the context's devices."},
    {-1003, "CL_INVALID_D3D10_RESOURCE_KHR",
     "The Direct3D 10 resource is of the wrong kind, immutable, already "
     "shared, or from another device."},
    {-1004, "CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR",
     "The Direct3D 10 resource was acquired twice with no release between."},
    {-1005, "CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR",
     "The Direct3D 10 resource was used or released without being acquired."},
    {-1006, "CL_INVALID_D3D11_DEVICE_KHR",
     "The Direct3D 11 device cannot share with the context's devices."},
    {-1007, "CL_INVALID_D3D11_RESOURCE_KHR",
     "The Direct3D 11 resource is of the wrong kind, immutable, already "
     "shared, or from another device."},
    {-1008, "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR",
     "The Direct3D 11 resource was acquired twice with no release between."},
    {-1009, "CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR",
     "The Direct3D 11 resource was used or released without being acquired."},
    {-1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR",
     "The DirectX 9 media adapter cannot share with the context's devices."},
    {-1011, "CL_INVALID_DX9_MEDIA_SURFACE_KHR",
     "The DirectX 9 surface is not valid or belongs to another adapter."},
    {-1012, "CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR",
     "The DirectX 9 surface was acquired twice with no release between."},
    {-1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR",
     "The DirectX 9 surface was used or released without being acquired."},
    {-1057, "CL_DEVICE_PARTITION_FAILED_EXT",
     "The device could not be divided as cl_ext_device_fission was asked to."},
    {-1058, "CL_INVALID_PARTITION_COUNT_EXT",
     "The partition asks for more compute units than the device has."},
    {-1059, "CL_INVALID_PARTITION_NAME_EXT",
     "The partition names a compute unit that the device does not have."},
    {-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR",
     "The EGL image was used or released without being acquired."},
    {-1093, "CL_INVALID_EGL_OBJECT_KHR",
     "The EGL image or sync object is not valid, or the memory object was not "
     "made from one."},
    {-1121, "CL_CONTEXT_TERMINATED_KHR",
     "The context was ended with clTerminateContextKHR."},
    {-1138, "CL_INVALID_COMMAND_BUFFER_KHR",
     "The command buffer is not valid or was released."},
    {-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR",
     "The sync-point list and its length disagree about being empty, or it "
     "holds a sync point that is not valid."},
    {-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR",
     "The queue's properties do not suit the command buffer."},
    {-1141, "CL_INVALID_MUTABLE_COMMAND_KHR",
     "The mutable command handle is not valid or belongs to another command "
     "buffer."},
    {-1142, "CL_INVALID_SEMAPHORE_KHR",
     "The semaphore is not valid or was released."},
};

ArrayRef<Status> allStatuses() { return Statuses; }

const Status *findStatus(StringRef CodeOrName) {
  int64_t Code = 0;
  bool IsNumber = !CodeOrName.getAsInteger(10, Code);
  CodeOrName.consume_front_insensitive("CL_");
  for (const Status &Known : Statuses)
    if (IsNumber ? Known.Code == -std::abs(Code)
                 : Known.Name.drop_front(3).equals_insensitive(CodeOrName))
      return &Known;
  return nullptr;
}

std::string statusName(int32_t Code) {
  const Status *Known = Code <= 0 ? findStatus(std::to_string(Code)) : nullptr;
  return formatv("{0} ({1})", Known ? Known->Name : "a vendor's own status",
                 Code);
}

} // namespace clcheck
