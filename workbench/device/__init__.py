"""Finding OpenCL devices, and running kernels on them."""

from workbench.folders import make_sure_of_a_cache

make_sure_of_a_cache()
