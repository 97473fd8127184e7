# Reads a disassembly, and names each function that uses an instruction which faults on r2.

function refuse(cause) {
    if (!((function_name, cause) in seen) && ++faults <= 10) {
        instruction = $0
        gsub(/^\t| +#.*/, "", instruction)
        gsub(/ +/, " ", instruction)
        printf "%s: error: %s holds '%s', which faults on r2: %s\n", ENVIRON["program"], function_name, instruction, cause
    }
    seen[function_name, cause] = 1
}

/^<.*>:$/ { function_name = substr($0, 2, length($0) - 3); next }
!/^\t/ { next }

/%[fg]s:/ {
    refuse("the FS and GS segments are not set up. Was it built for Linux, not by r2-g++?")
}
$1 == "syscall" || $1 == "sysenter" {
    refuse("the kernel has no such entry. Was it built for Linux? Use <r2/abi.hpp>")
}
$1 ~ /^v/ && $1 !~ /^ver[rw]$/ {
    refuse("AVX is not enabled. Remove -mavx, -mfma or -march=...")
}

END {
    if (faults > 10) printf "%s: and %d more\n", ENVIRON["program"], faults - 10
    exit faults > 0
}
