"""The combinations of rule options that a sweep goes through."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from coupsur.games.contract.errors import BadOption, InputError, LimitError
from coupsur.games.contract.options import Option, settle
from coupsur.games.contract.rules import Rules
from coupsur.model.loading import option_texts

MOST_VARIANTS = 10_000
ALL = "all"


class Variant(NamedTuple):
    varied: dict[str, Any]  # as the user wrote the values
    options: dict[str, str]  # as the game takes them, with the fixed ones


class _Value(NamedTuple):
    written: Any
    given: dict[str, str]  # empty for None, which leaves the option at its default


def variants_of(
    base: Rules, lists: Mapping[str, Sequence[Any]], fixed: Mapping[str, str], kept: Mapping[str, str]
) -> list[Variant]:
    """Every combination of the option values in `lists`.

    `kept` has the options of `base` that still apply. Files are read here, since a worker may not have them.
    """
    if both := set(lists) & set(fixed):
        raise InputError(f"option '{min(both)}' is both fixed and varied")
    lists = {**lists, **{key: [value] for key, value in fixed.items() if _wants_all(base, key, value)}}
    if not lists or not all(lists.values()):
        raise InputError("name at least one option to vary, with at least one value, as in --vary size=3x3")
    if (count := prod(map(len, lists.values()))) > MOST_VARIANTS:
        raise LimitError(f"that is {count:,} combinations, and a sweep takes at most {MOST_VARIANTS:,}")
    columns = {key: _values(base, key, each) for key, each in lists.items()}
    given = dict(ChainMap(*(_read(base, key, value) for key, value in fixed.items() if key not in lists)))
    variants = list(islice(_combinations(base, columns, given, kept), MOST_VARIANTS + 1))
    if len(variants) > MOST_VARIANTS:
        raise LimitError(f"`all` makes more than {MOST_VARIANTS:,} combinations, the most that a sweep takes")
    return variants


def _read(base: Rules, key: str, value: Any) -> dict[str, str]:
    given = option_texts(base.options, {key: value})
    settle(base.name, base.options, given)
    return given


def _wants_all(base: Rules, key: str, value: Any) -> bool:
    """Whether the value asks for every value of the option. It does not if `all` is itself a valid value."""
    if str(value).strip().lower() != ALL or key not in (option.name for option in base.options):
        return False
    try:
        _read(base, key, value)
    except BadOption:
        return True
    return False


def _values(base: Rules, key: str, written: Sequence[Any]) -> list[_Value] | Option:
    """The values to try, or the option itself if they are all wanted."""
    if not any(_wants_all(base, key, value) for value in written):
        return [_Value(value, _read(base, key, value)) for value in written]
    option = next(option for option in base.options if option.name == key)
    if not (option.listed or option.choices):
        raise BadOption(
            f"option '{key}' cannot be varied over `all`: its values cannot be listed, so name each"
        )
    if len(written) > 1:
        raise BadOption(f"option '{key}': give either `all` or the values to try, not both")
    return option


def _combinations(
    base: Rules, columns: Mapping[str, list[_Value] | Option], fixed: dict[str, str], kept: Mapping[str, str]
) -> Iterator[Variant]:
    """Yield the variants. Options whose values depend on the others, as a board's holes do, vary last."""

    def every(option: Option, listed: Sequence[str] = ()) -> list[_Value]:
        return [_Value(text, {option.name: text}) for text in (*listed, *option.choices)]

    def given(values: Mapping[str, _Value]) -> dict[str, str]:
        return fixed | {key: text for value in values.values() for key, text in value.given.items()}

    late = {key: its for key, its in columns.items() if isinstance(its, Option) and its.listed}
    early = {
        key: every(its) if isinstance(its, Option) else its for key, its in columns.items() if key not in late
    }
    for first in product(*early.values()):
        chosen = dict(zip(early, first, strict=True))
        others = {key: text for key, text in {**kept, **given(chosen)}.items() if key not in late}
        settings = settle(base.name, base.options, others) if late else {}
        for last in product(*(every(its, its.listed(settings)) for its in late.values() if its.listed)):
            values = chosen | dict(zip(late, last, strict=True))
            yield Variant({key: values[key].written for key in columns}, given(values))
