"""The width of the processor's vector registers, for kernels that must fit each value in one."""

from numba.core.registry import cpu_target

from coupsur.games.compiling.processor import vector_set

# Cached code may hold this as a constant, since the cache is keyed on the processor's features.
REGISTER_WORDS = {"avx512": 8, "avx2": 4}.get(vector_set(cpu_target.target_context), 2)
