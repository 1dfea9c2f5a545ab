"""Numbers that look random, for kernels."""

from yatzy.solver.jit import inlined, u64


@inlined
def split_mix(key: int, index: int) -> int:
    """SplitMix64, which can be entered anywhere."""
    bits = key + u64(index) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> u64(30)) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> u64(27)) * u64(0x94D049BB133111EB)
    return bits ^ bits >> u64(31)  # type: ignore[no-any-return]
