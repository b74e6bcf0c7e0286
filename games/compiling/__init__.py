"""How kernels are compiled, cached and called. All code that uses Numba's internals is here."""
