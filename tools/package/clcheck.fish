# Completion for clcheck. Options and rules come from the program itself.

function __clcheck_rules
    clcheck explain | string replace -rf '^(?:  )?([a-z-]+)(?: +(.*))?$' '$1\t$2'
end

for line in (clcheck --help | string replace -rf '^  --([a-z-]+)(=?)\S* +(.*)' '$1\t$2\t$3')
    set -l parts (string split \t -- $line)
    complete -c clcheck -l $parts[1] -d $parts[3] (test -n "$parts[2]"; and echo -r)
end
complete -c clcheck -n __fish_use_subcommand \
    -a "(clcheck --help | string replace -rf '^ +clcheck ([a-z]+) .*' '\$1')"
complete -c clcheck -n '__fish_seen_subcommand_from explain' -xa '(__clcheck_rules)'
complete -c clcheck -l only -l enable -l disable -xa '(__fish_complete_list , __clcheck_rules)'
complete -c clcheck -l format -xa 'text json sarif github'
complete -c clcheck -l color -xa 'auto always never'
complete -c clcheck -l fail-on -xa 'warning error gap'
complete -c clcheck -l device -xa 'auto all gpu cpu'
complete -c clcheck -l profile -ra 'generic adreno amd apple intel-cpu intel-gpu mali nvidia pocl rusticl minimum-1.0 minimum-1.2 minimum-3.0'
complete -c clcheck -l target -xa 'spirv64 sm_75 sm_90 gfx90a gfx1100 tgllp dg2 pvc device'
complete -c clcheck -l emit -xa 'llvm asm source'
