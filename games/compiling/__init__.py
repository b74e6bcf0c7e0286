"""How kernels are compiled, cached and called. All that touches Numba's insides is here."""
