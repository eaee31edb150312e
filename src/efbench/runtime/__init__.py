"""What any part needs from the machine: the kernels' decorator, processes, the clock, checksums and atomic files."""
