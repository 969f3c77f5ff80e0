"""Finding OpenCL devices, and running kernels on them."""
