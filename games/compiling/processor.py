"""The features of the processor that a kernel is compiled for. Numba keys its cache on the same features."""

from typing import Any

# These have `pext` and `pdep` in microcode, where they take up to hundreds of cycles: AMD's Excavator, Zen 1 and
# Zen 2, and Hygon's processors, which derive from Zen 1.
_SLOW_PEXT = ("bdver4", "znver1", "znver2", "c86-4g")


def has_feature(context: Any, feature: str) -> bool:
    return f"+{feature}" in context.codegen().magic_tuple()[2].split(",")


def has_fast_pext(context: Any) -> bool:
    return has_feature(context, "bmi2") and not context.codegen().magic_tuple()[1].startswith(_SLOW_PEXT)


def vector_set(context: Any) -> str:
    """The instruction set: `avx512`, `avx2`, `neon` or `generic`. On 64-bit ARM it is NEON, never SVE."""
    if context.codegen().magic_tuple()[0].startswith(("aarch64", "arm64")):
        return "neon"
    return (
        "avx512" if has_feature(context, "avx512f") else "avx2" if has_feature(context, "avx2") else "generic"
    )
