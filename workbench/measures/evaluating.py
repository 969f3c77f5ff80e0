"""Works out an expression's tree, with NumPy. Whatever is not listed here is refused.

There are no loops, and every part is worked out once, so the cost is bounded by the expression's length times that
of sorting a table. No part is ever skipped, so working it out for empty tables finds all its faults.
"""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.errors import InputError, quoted, unknown
from workbench.measures.reductions import OF_ONE_COLUMN, Groups, Numbers
from workbench.measures.sources import OWNER_COLUMNS, Source, Value

_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
}
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_OF_EACH_ROW: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "floor": np.floor,
}
_OTHER_SPELLINGS = {ast.BitXor: "write ** for a power", ast.BitAnd: "write and", ast.BitOr: "write or"}
_TRUTHS = {"true": 1.0, "false": 0.0}
_USES = {
    **{name: f"{name}(number)" for name in _OF_EACH_ROW},
    "len": "len(text)",
    **{name: f"{name}(column)" for name in OF_ONE_COLUMN},
    "count": "count(rows)",
    "quantile": "quantile(column, share)",
    "corr": "corr(column, column)",
}


def _text(node: ast.AST) -> str:
    return quoted(ast.unparse(node))


def _is_word(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _word(node: ast.expr) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    raise InputError(f"a column of text is compared with a word in quotes, not with {_text(node)}")


def _finite(numbers: Any) -> Numbers:
    """A division by 0, or any other result that is no number, is a blank."""
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _negated(condition: Value) -> Value:
    return replace(condition, numbers=1 - condition.numbers)


def _of_words(text: Value, function: Callable[[str], float], *, is_condition: bool) -> Value:
    assert text.words is not None
    results = np.array([*map(function, text.words), np.nan], np.float64)
    return Value(results[np.nan_to_num(text.numbers, nan=-1).astype(np.intp)], text.table, is_condition)


class Evaluator:
    def __init__(self, source: Source, each: str | None = None) -> None:
        """With `each`, the expression is about each row of that table: its columns need no prefix, and what sums up
        rows that belong to it does so for each."""
        self._source, self._each = source, each

    def result(self, tree: ast.expr) -> Numbers:
        """One number, or with `each` one for each row."""
        with np.errstate(all="ignore"):
            value = self._number(tree)
        if self._each is None:
            if value.table:
                raise InputError(
                    f"it has a value for each row of {value.table}, and a measure is one number; "
                    "sum it up, as with mean(…) or count(…)"
                )
            return value.numbers
        if value.table not in (None, self._each) and not self._source.belongs_to(self._each, value.table):
            raise InputError(
                f"it has a value for each row of {value.table}, and not for each of the {self._each}; "
                "sum it up, as with mean(…) or count(…)"
            )
        return self._spread(value, self._each)

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=bool(truth)):
                return Value(np.array(float(truth)), None, True)
            case ast.Constant(value=int(number) | float(number)):
                if abs(number) > np.finfo(np.float64).max.item():
                    raise InputError("a number in it is too large")
                return Value(np.array(float(number)))
            case ast.Name(id=name):
                return self._named(name)
            case ast.Attribute(value=ast.Name(id=table), attr=column):
                if table not in self._source.tables:
                    raise unknown("table", table, self._source.tables)
                return self._source.column(table, column)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _negated(self._condition(operand))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self._applied(np.negative if isinstance(sign, ast.USub) else np.positive, self._number(operand))
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _ARITHMETIC:
                return self._applied(_ARITHMETIC[type(operator)], self._number(left), self._number(right))
            case ast.BinOp(op=operator) if type(operator) in _OTHER_SPELLINGS:
                raise InputError(f"in {_text(node)}, {_OTHER_SPELLINGS[type(operator)]}")
            case ast.BoolOp(op=ast.And(), values=parts):
                return functools.reduce(self._both, map(self._condition, parts))
            case ast.BoolOp(op=ast.Or(), values=parts):
                return functools.reduce(self._either, map(self._condition, parts))
            case ast.Compare(left=first, ops=operators, comparators=others):
                return self._chain(first, operators, others)
            case ast.IfExp(test=test, body=if_true, orelse=if_false):
                return self._chosen(self._condition(test), self._number(if_true), self._number(if_false))
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node)
            case ast.Subscript():
                raise InputError("rows are chosen with where, as in mean(cells.energy, where=cells.age > 100)")
            case ast.Tuple():
                raise InputError(f"{_text(node)} has a stray comma; a decimal point is written as in 0.5")
        raise InputError(f"{_text(node)} has no meaning here")

    def _named(self, name: str) -> Value:
        if name in _TRUTHS:
            return Value(np.array(_TRUTHS[name]), None, True)
        if self._each and self._source.has_column(self._each, name):
            return self._source.column(self._each, name)
        try:
            return Value(np.array(self._source.number(name), np.float64))
        except InputError:
            if name in self._source.tables:
                raise InputError(f"{name} is a table; write count({name}), or name a column after a dot") from None
            raise

    def _number(self, node: ast.expr) -> Value:
        value = self._value(node)
        if value.words is not None:
            example = f', as in {ast.unparse(node)} == "{value.words[0]}"' if value.words else ""
            raise InputError(f"{_text(node)} is text, not a number; compare it with a word{example}")
        return value

    def _condition(self, node: ast.expr) -> Value:
        value = self._value(node)
        if not value.is_condition:
            raise InputError(f"{_text(node)} is not a condition; compare it with something")
        return value

    # Row by row

    def _table_of(self, values: Sequence[Value]) -> str | None:
        """The one among their tables whose rows belong to those of all the others."""
        tables = list(dict.fromkeys(value.table for value in values if value.table))
        for table in tables:
            if all(other == table or self._source.belongs_to(table, other) for other in tables):
                return table
        if tables:
            raise InputError(f"the rows of {' and '.join(tables)} do not go together; sum up one of them first")
        return None

    def _spread(self, value: Value, table: str | None) -> Numbers:
        """Its number for each row of a table, which may be that of the row's cell or tile."""
        if table is None or value.table == table:
            return value.numbers
        if value.table is None:
            return np.full(self._source.length(table), value.numbers)
        return np.append(value.numbers, np.nan)[self._source.owner_rows(table, value.table)]

    def _aligned(self, *values: Value) -> tuple[str | None, list[Numbers]]:
        table = self._table_of(values)
        return table, [self._spread(value, table) if value.table else value.numbers for value in values]

    def _applied(self, function: Callable[..., Any], *values: Value) -> Value:
        """It is blank wherever one of the values is."""
        table, operands = self._aligned(*values)
        is_blank = functools.reduce(np.logical_or, map(np.isnan, operands))
        return Value(_finite(np.where(is_blank, np.nan, function(*operands))), table)

    def _both(self, one: Value, other: Value) -> Value:
        """If one is false, it does not matter that the other is blank."""
        table, (first, second) = self._aligned(one, other)
        return Value(np.where((first == 0) | (second == 0), 0, first * second), table, True)

    def _either(self, one: Value, other: Value) -> Value:
        return _negated(self._both(_negated(one), _negated(other)))

    def _chosen(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        table, (truth, first, second) = self._aligned(condition, if_true, if_false)
        numbers = np.where(np.isnan(truth), np.nan, np.where(truth == 1, first, second))
        return Value(numbers, table, if_true.is_condition and if_false.is_condition)

    def _chain(self, first: ast.expr, operators: Sequence[ast.cmpop], others: Sequence[ast.expr]) -> Value:
        """A comparison, or several in a row as in 0 < x <= 1."""
        if len(others) == 1 and isinstance(operators[0], ast.In | ast.NotIn):
            is_among = self._among(first, others[0])
            return is_among if isinstance(operators[0], ast.In) else _negated(is_among)
        if len(others) == 1 and isinstance(operators[0], ast.Eq | ast.NotEq):
            subject, other = (others[0], first) if _is_word(first) else (first, others[0])
            is_equal = self._equal(self._value(subject), other)
            return is_equal if isinstance(operators[0], ast.Eq) else _negated(is_equal)
        values, links = [self._number(node) for node in (first, *others)], []
        for operator, left, right in zip(operators, values, values[1:], strict=False):
            if type(operator) not in _COMPARISONS:
                raise InputError("numbers are compared with <, <=, >, >=, == or !=")
            links.append(replace(self._applied(_COMPARISONS[type(operator)], left, right), is_condition=True))
        return functools.reduce(self._both, links)

    def _equal(self, value: Value, other: ast.expr) -> Value:
        if value.words is not None:
            word = _word(other)
            self._source.check_word(word, value.words)
            return _of_words(value, lambda own: own == word, is_condition=True)
        if _is_word(other):
            raise InputError(f"{_text(other)} is compared with a number, and not with a column of text")
        return replace(self._applied(np.equal, value, self._number(other)), is_condition=True)

    def _among(self, item: ast.expr, holder: ast.expr) -> Value:
        if isinstance(holder, ast.Tuple | ast.List) and holder.elts:
            value = self._value(item)
            return functools.reduce(self._either, (self._equal(value, member) for member in holder.elts))
        text = self._value(holder)
        if text.words is None or not _is_word(item) or len(letter := _word(item)) != 1:
            raise InputError('in takes a list, as in cells.lineage in (1, 2), or one letter, as in "A" in COLUMN')
        self._source.check_word(letter, sorted(set("".join(text.words))))
        return _of_words(text, lambda own: letter in own, is_condition=True)

    # Functions

    def _call(self, name: str, call: ast.Call) -> Value:
        if name not in _USES:
            raise unknown("function", name, _USES)
        sums_up = name not in (*_OF_EACH_ROW, "len")
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        if len(call.args) != _USES[name].count(",") + 1 or len(options) < len(call.keywords):
            raise InputError(f"write {_USES[name]}" + (", and any filter as where=CONDITION" if sums_up else ""))
        for option in options:
            if not sums_up or option not in ("where", "per"):
                raise unknown(f"option of {name}", option, ("where", "per") if sums_up else ())
        if sums_up:
            return self._summed_up(name, call.args, options.get("where"), options.get("per"))
        if name in _OF_EACH_ROW:
            return self._applied(_OF_EACH_ROW[name], self._number(call.args[0]))
        if (text := self._value(call.args[0])).words is None:
            raise InputError("len counts the letters of a text; count(…) counts rows")
        return _of_words(text, len, is_condition=False)

    def _counted(self, node: ast.expr) -> Value:
        """It is blank for each row that does not count."""
        if isinstance(node, ast.Name) and node.id in self._source.tables:
            return Value(np.ones(self._source.length(node.id)), node.id)
        value = self._value(node)
        return Value(np.where(value.numbers == 1, 1, np.nan), value.table) if value.is_condition else value

    def _owner(self, table: str, per: ast.expr | None) -> str | None:
        """The table for each of whose rows the rows of this one are summed up, if not for the whole world."""
        if per is None:
            return self._each if self._each and self._source.belongs_to(table, self._each) else None
        if not isinstance(per, ast.Name) or per.id not in OWNER_COLUMNS:
            raise InputError(f"per is {' or '.join(OWNER_COLUMNS)}, not {_text(per)}")
        if not self._source.belongs_to(table, per.id):
            raise InputError(f"the rows of {table} do not belong to {per.id}")
        return per.id

    def _summed_up(
        self, name: str, arguments: Sequence[ast.expr], where: ast.expr | None, per: ast.expr | None
    ) -> Value:
        read = {"count": self._counted, "distinct": self._value}.get(name, self._number)
        columns = [read(node) for node in (arguments if name == "corr" else arguments[:1])]
        if (table := self._table_of(columns)) is None:
            raise InputError(f"{name} sums up a column, and {_text(arguments[0])} is one number")
        chosen = Value(np.array(1.0)) if where is None else self._condition(where)
        # Otherwise a cell would count once for each of its enzymes that meets the condition.
        if self._table_of([*columns, chosen]) != table:
            raise InputError(
                f"rows of {chosen.table} cannot choose among {table}; write where=count(CONDITION, per={table}) > 0"
            )
        operands = [self._spread(column, table) for column in columns]
        owner = self._owner(table, per)
        groups = self._source.owner_rows(table, owner) if owner else np.zeros(self._source.length(table), np.intp)
        kept = (self._spread(chosen, table) == 1) & (groups >= 0) & ~np.isnan(operands).any(axis=0)
        grouped = Groups(groups[kept], self._source.length(owner) if owner else 1)
        values = [operand[kept] for operand in operands]
        if name == "count":
            results = grouped.count()
        elif name == "corr":
            results = grouped.corr(*values)
        elif name == "quantile":
            results = grouped.quantile(values[0], _share(arguments[1]))
        else:
            results = OF_ONE_COLUMN[name](grouped, values[0])
        return Value(_finite(results if owner else results[0]), owner)


def _share(node: ast.expr) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and 0 <= node.value <= 1:
        return float(node.value)
    raise InputError(f"a quantile's share is a number from 0 to 1, not {_text(node)}")
