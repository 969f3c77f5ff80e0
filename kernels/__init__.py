"""OpenCL C sources: `common/`, and a folder per model."""
