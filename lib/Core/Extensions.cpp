#include "Core/Extensions.h"
#include "Core/Profile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace clcheck {

static constexpr unsigned Never = Facility::Never;

static constexpr Facility vendors(StringRef Extension, StringRef Profile,
                                  StringRef Names, unsigned Since = 120,
                                  unsigned PragmaUntil = 0) {
  return {Extension, "", Since, PragmaUntil, Never, Never, Names, "", Profile};
}

static constexpr Facility Facilities[] = {
    // clang-format off
    // Extension, feature; since, pragma until, core from and until; names.
    {"cl_khr_byte_addressable_store", "", 100, 110, 110, Never, ""},
    {"cl_khr_global_int32_base_atomics", "", 100, 110, 110, Never, ""},
    {"cl_khr_global_int32_extended_atomics", "", 100, 110, 110, Never, ""},
    {"cl_khr_local_int32_base_atomics", "", 100, 110, 110, Never, ""},
    {"cl_khr_local_int32_extended_atomics", "", 100, 110, 110, Never, ""},
    {"cl_khr_int64_base_atomics", "", 100, Never, Never, Never,
     "atomic_long atomic_ulong atomic_double"},
    {"cl_khr_int64_extended_atomics", "", 100, Never, Never, Never, ""},
    {"cl_khr_fp64", "__opencl_c_fp64", 100, 120, Never, Never,
     "double double2 double3 double4 double8 double16 convert_double* "
     "as_double* DBL_* M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_E M_LN2 "
     "M_LN10 M_LOG2E M_LOG10E M_SQRT2 M_SQRT1_2", "cl_amd_fp64"},
    {"cl_khr_fp16", "", 100, Never, Never, Never,
     "half2 half3 half4 half8 half16 convert_half* as_half* read_imageh "
     "write_imageh HALF_MAX HALF_MIN HALF_EPSILON"},
    {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes", 100, 200, 200, 300, ""},
    {"cl_khr_depth_images", "", 120, 200, 200, 300,
     "image2d_depth_t image2d_array_depth_t", "cl_khr_gl_depth_images"},
    {"cl_khr_gl_msaa_sharing", "", 120, Never, Never, Never,
     "image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t "
     "image2d_array_msaa_depth_t get_image_num_samples"},
    {"cl_khr_mipmap_image", "", 200, Never, Never, Never, "get_image_num_mip_levels"},
    {"cl_khr_mipmap_image_writes", "", 200, Never, Never, Never, ""},

    // Clang-based compilers warn about a pragma for any of these, so none is
    // asked for.
    {"cl_khr_subgroup_non_uniform_vote", "", 200, 0, Never, Never,
     "sub_group_elect sub_group_non_uniform_all sub_group_non_uniform_any "
     "sub_group_non_uniform_all_equal"},
    {"cl_khr_subgroup_ballot", "", 200, 0, Never, Never,
     "sub_group_ballot* sub_group_inverse_ballot sub_group_broadcast_first "
     "sub_group_non_uniform_broadcast get_sub_group_eq_mask "
     "get_sub_group_ge_mask get_sub_group_gt_mask get_sub_group_le_mask "
     "get_sub_group_lt_mask"},
    {"cl_khr_subgroup_non_uniform_arithmetic", "", 200, 0, Never, Never,
     "sub_group_non_uniform_reduce_* sub_group_non_uniform_scan_*"},
    {"cl_khr_subgroup_shuffle", "", 200, 0, 310, Never,
     "sub_group_shuffle sub_group_shuffle_xor"},
    {"cl_khr_subgroup_shuffle_relative", "", 200, 0, 310, Never,
     "sub_group_shuffle_up sub_group_shuffle_down"},
    {"cl_khr_subgroup_extended_types", "", 200, 0, 310, Never, ""},
    {"cl_khr_subgroup_clustered_reduce", "", 200, 0, Never, Never,
     "sub_group_clustered_reduce_*"},
    {"cl_khr_subgroup_rotate", "", 200, 0, 310, Never,
     "sub_group_rotate sub_group_clustered_rotate"},
    {"cl_khr_work_group_uniform_arithmetic", "", 200, 0, Never, Never,
     "work_group_reduce_mul work_group_reduce_and work_group_reduce_or "
     "work_group_reduce_xor work_group_reduce_logical_* "
     "work_group_scan_inclusive_mul work_group_scan_inclusive_and "
     "work_group_scan_inclusive_or work_group_scan_inclusive_xor "
     "work_group_scan_inclusive_logical_* work_group_scan_exclusive_mul "
     "work_group_scan_exclusive_and work_group_scan_exclusive_or "
     "work_group_scan_exclusive_xor work_group_scan_exclusive_logical_*"},
    {"cl_khr_extended_bit_ops", "", 100, 0, 310, Never,
     "bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse"},
    {"cl_khr_integer_dot_product", "", 100, 0, 310, Never,
     "dot_acc_sat dot_4x8packed_* dot_acc_sat_4x8packed_*"},
    {"cl_khr_kernel_clock", "", 200, 0, Never, Never,
     "clock_read_device clock_read_work_group clock_read_sub_group clock_read_hilo_*"},
    {"cl_khr_extended_async_copies", "", 100, 0, Never, Never,
     "async_work_group_copy_2D2D async_work_group_copy_3D3D"},
    {"cl_khr_async_work_group_copy_fence", "", 100, 0, Never, Never,
     "async_work_group_copy_fence"},

    {"cl_khr_subgroups", "__opencl_c_subgroups", 200, 300, 310, Never,
     "get_sub_group_size get_max_sub_group_size get_num_sub_groups "
     "get_enqueued_num_sub_groups get_sub_group_id get_sub_group_local_id "
     "sub_group_barrier sub_group_all sub_group_any sub_group_broadcast "
     "sub_group_reduce_* sub_group_scan_* memory_scope_sub_group",
     "cl_intel_subgroups"},

    {"", "__opencl_c_images", 100, 0, Never, Never,
     "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image3d_t"},
    {"", "__opencl_c_read_write_images", 200, 0, 200, 300, ""},
    {"", "__opencl_c_atomic_order_acq_rel", 200, 0, 200, 300, ""},
    {"", "__opencl_c_atomic_order_seq_cst", 200, 0, 200, 300, "memory_order_seq_cst"},
    {"", "__opencl_c_atomic_scope_device", 200, 0, 200, 300, "memory_scope_device"},
    {"", "__opencl_c_atomic_scope_all_devices", 200, 0, 200, 300,
     "memory_scope_all_svm_devices memory_scope_all_devices"},
    {"", "__opencl_c_generic_address_space", 200, 0, 200, 300,
     "generic __generic to_global to_local to_private get_fence"},
    {"", "__opencl_c_program_scope_global_variables", 200, 0, 200, 300, ""},
    {"", "__opencl_c_pipes", 200, 0, 200, 300,
     "pipe read_pipe write_pipe reserve_read_pipe reserve_write_pipe "
     "commit_read_pipe commit_write_pipe get_pipe_num_packets get_pipe_max_packets"},
    {"", "__opencl_c_device_enqueue", 200, 0, 200, 300,
     "enqueue_kernel enqueue_marker get_default_queue ndrange_1D ndrange_2D "
     "ndrange_3D get_kernel_work_group_size"},
    {"", "__opencl_c_work_group_collective_functions", 200, 0, 200, 300,
     "work_group_all work_group_any work_group_broadcast work_group_reduce_* "
     "work_group_scan_*"},

    vendors("cl_amd_media_ops", "amd",
     "amd_bitalign amd_bytealign amd_lerp amd_pack amd_sad amd_sad4 amd_sadhi amd_unpack*",
     100, Never),
    vendors("cl_amd_media_ops2", "amd",
     "amd_bfe amd_bfm amd_max3 amd_median3 amd_min3 amd_mqsad amd_msad amd_qsad "
     "amd_sadd amd_sadw", 100, Never),

    vendors("cl_arm_core_id", "mali", "arm_get_core_id"),
    vendors("cl_arm_integer_dot_product_int8", "mali", "arm_dot"),
    vendors("cl_arm_integer_dot_product_accumulate_int8", "mali", "arm_dot_acc"),
    vendors("cl_arm_integer_dot_product_accumulate_int16", "", ""),
    vendors("cl_arm_integer_dot_product_accumulate_saturate_int8", "mali", "arm_dot_acc_sat"),

    vendors("cl_img_bitwise_ops", "", "img_bit_interleave"),
    vendors("cl_img_matrix_multiply", "", "img_dot_interleaved* img_matmul_*"),
    vendors("cl_img_swap_ops", "", "img_swap_x img_swap_y"),

    vendors("cl_intel_bfloat16_conversions", "intel-gpu",
     "intel_convert_bfloat16* intel_convert_as_bfloat16*"),
    vendors("cl_intel_media_block_io", "intel-gpu", "intel_sub_group_media_block_*"),
    vendors("cl_intel_required_subgroup_size", "intel-gpu", "", 100),
    vendors("cl_intel_split_work_group_barrier", "intel-gpu",
     "intel_work_group_barrier_arrive intel_work_group_barrier_wait"),
    vendors("cl_intel_subgroup_buffer_prefetch", "", "intel_sub_group_block_prefetch*"),
    vendors("cl_intel_subgroup_local_block_io", "intel-gpu", ""),
    vendors("cl_intel_subgroup_split_matrix_multiply_accumulate", "intel-gpu",
     "intel_sub_group_i8_i8_split* intel_sub_group_i8_u8_split* intel_sub_group_u8_i8_split* "
     "intel_sub_group_u8_u8_split* intel_sub_group_i4_i4_split* intel_sub_group_i4_u4_split* "
     "intel_sub_group_u4_i4_split* intel_sub_group_u4_u4_split* "
     "intel_sub_group_bf16_bf16_split* intel_sub_group_f16_f16_split*"),
    vendors("cl_intel_subgroup_matrix_multiply_accumulate", "intel-gpu",
     "intel_sub_group_i8_* intel_sub_group_u8_* intel_sub_group_i4_* intel_sub_group_u4_* "
     "intel_sub_group_bf16_* intel_sub_group_f16_*"),
    vendors("cl_intel_subgroup_matrix_multiply_accumulate_tf32", "", "intel_sub_group_tf32_*"),
    vendors("cl_intel_subgroups_char", "intel-gpu",
     "intel_sub_group_block_read_uc* intel_sub_group_block_write_uc*"),
    vendors("cl_intel_subgroups_long", "intel-gpu",
     "intel_sub_group_block_read_ul* intel_sub_group_block_write_ul*"),
    vendors("cl_intel_subgroups_short", "intel-gpu",
     "intel_sub_group_block_read_us* intel_sub_group_block_write_us* "
     "intel_sub_group_block_read_ui* intel_sub_group_block_write_ui* "
     "intel_sub_group_broadcast intel_sub_group_reduce_* intel_sub_group_scan_*"),
    vendors("cl_intel_subgroups", "intel-gpu",
     "intel_sub_group_shuffle* intel_sub_group_block_*"),

    vendors("cl_qcom_bitreverse", "adreno", "qcom_bitreverse"),
    vendors("cl_qcom_dot_product8", "adreno", "qcom_dot8_acc qcom_udot8_acc"),
    // Many programs lack a "float32" of their own, so only the pragma asks for it.
    vendors("cl_qcom_extra_vector_types", "adreno", ""),
    vendors("cl_qcom_reqd_sub_group_size", "adreno", "", 100),
    vendors("cl_qcom_subgroup_constant_load", "adreno",
     "qcom_sub_group_constant_load* qcom_sub_group_sync qcom_get_physical_sub_group_id "
     "QCOM_CLK_CONST_LOAD_SYNC"),
    vendors("cl_qcom_subgroup_shuffle", "adreno",
     "qcom_sub_group_shuffle_* CLK_SUB_GROUP_SHUFFLE_WIDTH_*"),
    vendors("cl_qcom_subgroup_uniform_load", "adreno", ""),
    // clang-format on
};

/// Capabilities that add no identifier of their own. Most concern the host.
static constexpr StringRef OtherCapabilities =
    "__opencl_c_int64 __opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed "
    "__opencl_c_kernel_clock_scope_device "
    "__opencl_c_kernel_clock_scope_sub_group "
    "__opencl_c_kernel_clock_scope_work_group cl_amd_fp64 cl_amd_popcnt "
    "cl_amd_printf cl_amd_vec3 cl_arm_printf "
    "cl_clang_storage_class_specifiers cl_ext_atomic_counters_32 "
    "cl_ext_atomic_counters_64 cl_ext_cxx_for_opencl cl_ext_float_atomics "
    "cl_arm_non_uniform_work_group_size cl_intel_printf cl_khr_command_buffer "
    "cl_khr_command_buffer_multi_device "
    "cl_khr_command_buffer_mutable_dispatch cl_khr_create_command_queue "
    "cl_khr_d3d10_sharing cl_khr_d3d11_sharing "
    "cl_khr_device_enqueue_local_arg_types cl_khr_device_uuid "
    "cl_khr_dx9_media_sharing cl_khr_egl_event cl_khr_egl_image "
    "cl_khr_expect_assume cl_khr_extended_versioning cl_khr_external_memory "
    "cl_khr_external_memory_android_hardware_buffer "
    "cl_khr_external_memory_dma_buf cl_khr_external_memory_opaque_fd "
    "cl_khr_external_memory_win32 cl_khr_external_semaphore "
    "cl_khr_external_semaphore_dx_fence cl_khr_external_semaphore_opaque_fd "
    "cl_khr_external_semaphore_sync_fd cl_khr_external_semaphore_win32 "
    "cl_khr_gl_depth_images cl_khr_gl_event cl_khr_gl_sharing cl_khr_icd "
    "cl_khr_icd_unloadable cl_khr_il_program cl_khr_image2d_from_buffer "
    "cl_khr_initialize_memory cl_khr_pci_bus_info cl_khr_priority_hints "
    "cl_khr_select_fprounding_mode cl_khr_semaphore cl_khr_spir "
    "cl_khr_spirv_extended_debug_info cl_khr_spirv_linkonce_odr "
    "cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries "
    "cl_khr_srgb_image_writes "
    "cl_khr_subgroup_named_barrier cl_khr_suggested_local_work_size "
    "cl_khr_terminate_context cl_khr_throttle_hints cl_khr_unified_svm "
    "cl_nv_compiler_options cl_nv_pragma_unroll cles_khr_int64";

bool Facility::isSupported(const Profile &Device, unsigned Version) const {
  if (Device.has(Alternative))
    return true;
  // What OpenCL 3.0 made optional, such a device lacks in every language.
  bool IsOptional = CoreUntil == 300 && Device.DeviceVersion >= 300;
  return Version >= Since && ((isCoreIn(Version) && !IsOptional) ||
                              Device.has(Extension) || Device.has(Feature));
}

const Facility *facilityNamed(StringRef Capability) {
  const Facility *Found = find_if(Facilities, [&](const Facility &Entry) {
    return Entry.Extension == Capability || Entry.Feature == Capability;
  });
  return Found == std::end(Facilities) || Capability.empty() ? nullptr : Found;
}

namespace {
struct NameIndex {
  StringMap<const Facility *> Exact;
  /// In table order, which puts the more specific prefix first.
  std::vector<std::pair<StringRef, const Facility *>> Prefixes;

  NameIndex() {
    for (const Facility &Entry : Facilities) {
      for (StringRef Name : split(Entry.Names, ' ')) {
        if (Name.consume_back("*"))
          Prefixes.emplace_back(Name, &Entry);
        else if (!Name.empty())
          Exact[Name] = &Entry;
      }
    }
  }
};
} // namespace

const Facility *facilityProviding(StringRef Identifier) {
  static const NameIndex Index;
  if (const Facility *Exact = Index.Exact.lookup(Identifier))
    return Exact;
  for (auto [Prefix, Entry] : Index.Prefixes)
    if (Identifier.starts_with(Prefix))
      return Entry;
  return nullptr;
}

ArrayRef<StringRef> knownCapabilities() {
  static const std::vector<StringRef> Names = [] {
    std::vector<StringRef> All;
    for (const Facility &Entry : Facilities)
      append_values(All, Entry.Extension, Entry.Feature);
    append_range(All, split(OtherCapabilities, ' '));
    erase(All, "");
    return All;
  }();
  return Names;
}

bool isKhronos(StringRef Capability) {
  return Capability.starts_with("cl_khr_") ||
         Capability.starts_with("__opencl_c_");
}

} // namespace clcheck
