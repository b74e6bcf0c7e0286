"""Run the benchmarks, and print a Markdown table."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

import click

from benchmarks.harness import GIB, YARDSTICKS, Bench, Disagreement, Row, Skipped, hold_to_avx2

Job = Callable[[Bench], Iterable[Row]]

# A module lists its jobs, as QUICK and as LONG (minutes each).
MODULES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\nQUICK" in path.read_text())


def _line(row: Row) -> str:
    ratio = row.rival_seconds and row.rival_seconds / row.seconds
    over, targets = "over " * row.is_bound, {}
    if row.speedup and ratio:
        targets[f"{row.speedup:.3g}×"] = ratio >= row.speedup
    if row.memory:
        targets[f"{row.memory / GIB:.2g} GiB"] = row.ours.peak <= row.memory
    if row.disk:
        targets[f"{row.disk / 1e9:g} GB on disk (uses {row.ours.disk / 1e9:.2f})"] = row.ours.disk <= row.disk
    cells = [
        row.job,
        f"{row.seconds:.3g} s",
        f"{row.ours.peak / GIB:.2f} GiB",
        f"{gain:.2f}×" if (gain := row.gain()) else "",
        f"{row.rival}: {over}{row.rival_seconds:.4g} s" if ratio else "",
        f"{over}{ratio:.3g}×" if ratio else "",
        ", ".join(f"{target} {'met' if met else '**missed**'}" for target, met in targets.items()),
    ]
    return f"| {' | '.join(cells)} |"


@click.command()
@click.argument("names", nargs=-1)
@click.option(
    "--yardsticks",
    type=click.Path(exists=True, path_type=Path),
    default=YARDSTICKS,
    help="Another folder of C yardsticks.",
)
@click.option("--avx2", is_flag=True, help="Use no AVX-512, on either side.")
@click.option("--long", "with_long", is_flag=True, help="Also run the jobs that take minutes.")
@click.option("--keep", type=click.Path(exists=True, path_type=Path), help="Keep the whole hunt tables here.")
@click.option(
    "--cut-short",
    is_flag=True,
    help="Stop a long yardstick once its target is passed.",
)
def main(
    names: tuple[str, ...], yardsticks: Path, avx2: bool, keep: Path | None, with_long: bool, cut_short: bool
) -> None:
    """Run the quick jobs, or those in NAMES. Leave the machine idle meanwhile."""
    if avx2:
        hold_to_avx2()
    modules = [import_module(f"benchmarks.{name}") for name in MODULES]
    quick = [job for module in modules for job in module.QUICK]
    every: dict[str, Job] = {job.__name__: job for job in quick + [j for m in modules for j in m.LONG]}
    if unknown := set(names) - set(every):
        raise click.UsageError(f"no job is called {min(unknown)}. The jobs are {', '.join(every)}")
    differ = 0
    print(
        "| Job | Ours | Peak memory | Second core | Rival | Speed ratio | Target |\n|---|---|---|---|---|---|---|"
    )
    for job in [every[name] for name in names] or (every.values() if with_long else quick):
        try:
            for row in job(Bench(yardsticks, keep, cut_short)):
                print(_line(row), flush=True)
        except Skipped as reason:
            print(f"| {job.__name__} | skipped: {reason} | | | | | |")
        except Disagreement as error:
            print(f"| {job.__name__} | **the answers differ**: {error} | | | | | |")
            differ += 1
    raise SystemExit(bool(differ))


if __name__ == "__main__":
    main()
