"""Every kernel's registers and spills on sm_90: `PYTHONPATH=tests python benchmarks/registers.py [--amd] [PROGRAM...]`.

It needs no GPU, only the compilers that packaging/test.sh installs.
"""

import argparse

from support.gpu_compilers import compile_for_amd, compile_for_nvidia, programs


def main():
    sources = programs()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--amd", action="store_true", help="compile for gfx1030 instead")
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help=f"any of {', '.join(sources)}; by default, all")
    options = parser.parse_args()
    if unknown := set(options.names) - set(sources):
        parser.error(f"there is no program called {', '.join(sorted(unknown))}")
    compile_for_gpu = compile_for_amd if options.amd else compile_for_nvidia
    print(f"{'program':16}{'kernel':24}{'registers':>10}{'bytes spilled':>15}{'bytes of stack':>16}")
    for name in options.names or sources:
        for kernel, usage in sorted(compile_for_gpu(sources[name]).items()):
            print(f"{name:16}{kernel:24}{usage.registers:10}{usage.spilled_bytes:15}{usage.stack_bytes:16}")


if __name__ == "__main__":
    main()
