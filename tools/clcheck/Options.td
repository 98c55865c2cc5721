include "llvm/Option/OptParser.td"

def build_group : OptionGroup<"build">, HelpText<"Build options, as for clBuildProgram">;
def compile_group : OptionGroup<"compile">, HelpText<"Compiling offline">;
def device_group : OptionGroup<"device">, HelpText<"Devices">;
def facts_group : OptionGroup<"facts">, HelpText<"Launch facts, all optional">;
def output_group : OptionGroup<"output">, HelpText<"Output">;
def project_group : OptionGroup<"project">, HelpText<"Projects; see also .clcheck.yaml">;
def record_group : OptionGroup<"record">, HelpText<"Recording">;
def rules_group : OptionGroup<"rules">, HelpText<"Rules">;
def run_group : OptionGroup<"run">, HelpText<"Running">;

// --name=VALUE, and --name VALUE as well.
multiclass Valued<string name, string value, OptionGroup group, string help> {
  def NAME : Joined<["--"], name # "=">, Group<group>, MetaVarName<value>, HelpText<help>;
  def NAME # _separate : Separate<["--"], name>, Alias<!cast<Joined>(NAME)>;
}

class Short<string name, string value, string help>
    : JoinedOrSeparate<["-"], name>, Group<build_group>, MetaVarName<value>, HelpText<help>;

def D : Short<"D", "NAME[=VALUE]", "Define a macro">;
def U : Short<"U", "NAME", "Undefine a macro">;
def I : Short<"I", "DIR", "Search DIR for headers">;
def include_file : Short<"include", "FILE", "Read FILE before each program">;
def cl_std_separate : Separate<["-"], "cl-std">;
def cl : Joined<["-"], "cl-">, Group<build_group>, MetaVarName<"OPTION">,
  HelpText<"Such as -cl-std=CL3.0; with none, the driver\nchooses, as it does for a host">;
def W : Joined<["-"], "W">, Group<build_group>, MetaVarName<"WARNING">,
  HelpText<"Turn one of Clang's warnings on or off">;
def O : Joined<["-"], "O">, Group<build_group>, MetaVarName<"LEVEL">,
  HelpText<"Goes to the driver, which may refuse it">;
def g : Flag<["-"], "g">, Group<build_group>, HelpText<"The same">;
def w : Flag<["-"], "w">;

defm device : Valued<"device", "WHICH", device_group,
  "auto (default, prefers a GPU), all, gpu, cpu,\nan index or part of a name">;
def no_build : Flag<["--"], "no-build">, Group<device_group>,
  HelpText<"Lint only; load no driver">;
defm profile : Valued<"profile", "NAME|FILE", device_group,
  "Lint for this device, and not for the one built\non: generic, nvidia, amd, minimum-1.2, ...">;
defm save_profile : Valued<"save-profile", "FILE", device_group,
  "With 'devices': write the device's profile">;
defm target : Valued<"target", "TARGET", compile_group,
  "spirv64, sm_NN, gfxNNNN, an Intel GPU such as dg2,\nor device; a check takes several">;
def o : JoinedOrSeparate<["-"], "o">, Group<compile_group>, MetaVarName<"OUT">,
  HelpText<"The file that 'compile' writes, or -; the folder\nthat 'record' writes">;
defm emit : Valued<"emit", "STAGE", compile_group,
  "With 'compile': llvm or asm, or the source with\nits headers and macros written in">;
def report : Flag<["--"], "report">, Group<compile_group>,
  HelpText<"Show each kernel's memory and registers">;
defm build_timeout : Valued<"build-timeout", "SECONDS", device_group,
  "Give up on a build after this long (default 60)">;

defm local_size : Valued<"local-size", "X[,Y[,Z]]", facts_group, "The work-group size">;
defm global_size : Valued<"global-size", "X[,Y[,Z]]", facts_group, "The size of the range">;
defm global_offset : Valued<"global-offset", "X[,..]", facts_group, "The range's first id">;
defm arg : Valued<"arg", "NAME=INT", facts_group, "An argument's value">;
defm buffer : Valued<"buffer", "NAME=ELEMENTS", facts_group,
  "A buffer's length, such as out=w*h">;
defm assume : Valued<"assume", "CONDITION", facts_group,
  "What every launch meets, such as 'pitch >= w'">;
defm sub_group_size : Valued<"sub-group-size", "N", facts_group, "The size of a sub-group">;
def lockstep : Flag<["--"], "lockstep">, Group<facts_group>,
  HelpText<"The work-items of a sub-group run in step">;

defm format : Valued<"format", "FORMAT", output_group, "text (default), json, sarif or github">;
defm color : Valued<"color", "WHEN", output_group, "auto (default), always or never">;
defm fail_on : Valued<"fail-on", "LEVEL", output_group,
  "Exit with 1 on a warning (default), only on an\nerror, or on a gap as well">;
def contracts : Flag<["--"], "contracts">, Group<output_group>,
  HelpText<"Say under which conditions each kernel has no\nrace, divergent barrier or overrun">;
def why : Flag<["--"], "why">, Group<output_group>,
  HelpText<"Say why each barrier or access that might fail\nis not reported">;
defm repro : Valued<"repro", "DIR", output_group,
  "Write launches that show the findings in Oclgrind">;

def p : Separate<["-"], "p">, Group<project_group>, MetaVarName<"DIR">,
  HelpText<"Take options from DIR/compile_commands.json;\nwith no files, check all its OpenCL entries">;
def p_joined : Joined<["-"], "p=">, Alias<p>;
defm baseline : Valued<"baseline", "FILE", project_group, "Leave out the findings that FILE holds">;
def update_baseline : Flag<["--"], "update-baseline">, Group<project_group>,
  HelpText<"Write this run's findings to the baseline">;
defm depfile : Valued<"depfile", "TARGET.d", project_group,
  "Write the files that were read as a Make rule">;
def skip_unrelated : Flag<["--"], "skip-unrelated">, Group<project_group>,
  HelpText<"Pass over named files that hold no kernel and\nthat no kernel includes, as a hook must">;
def verbose : Flag<["--"], "verbose">, Group<project_group>,
  HelpText<"Show each file's options, where they are from,\nand every gap">;

defm output : Valued<"output", "FILE", record_group, "Write the report here, not to standard error">;
def log_calls : Flag<["--"], "log-calls">, Group<record_group>, HelpText<"List every call of the API">;
def timing : Flag<["--"], "timing">, Group<record_group>, HelpText<"Show each kernel's device time">;

defm only : Valued<"only", "RULES", rules_group, "Run only these rules or groups, comma-separated">;
defm enable : Valued<"enable", "RULES", rules_group, "Run these as well">;
defm disable : Valued<"disable", "RULES", rules_group, "Do not run these">;
def strict : Flag<["--"], "strict">, Group<rules_group>,
  HelpText<"Also report what could be neither proved nor shown">;
def fix : Flag<["--"], "fix">, Group<rules_group>,
  HelpText<"Apply the fixes that are safe, and report the rest">;
defm kernel : Valued<"kernel", "NAME", rules_group, "Check only this kernel and its helpers">;

def jobs : JoinedOrSeparate<["-"], "j">, Group<run_group>, MetaVarName<"N">,
  HelpText<"Check N files at once (default: all cores)">;
def no_cache : Flag<["--"], "no-cache">, Group<run_group>,
  HelpText<"Neither read nor write clcheck's cache">;
def help : Flag<["--"], "help">, Group<run_group>, HelpText<"Show this help">;
def h : Flag<["-"], "h">, Alias<help>;
def version : Flag<["--"], "version">, Group<run_group>, HelpText<"Show the version">;
// Some editors pass this to every language server.
def stdio : Flag<["--"], "stdio">;
def end_of_options : Option<["--"], "", KIND_REMAINING_ARGS>;
