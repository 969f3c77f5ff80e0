"""The ways in which data, text, bytes and tables are spoiled."""

import re

import numpy as np

ODD_NUMBERS = [0, 1, -1, 2, 7, 64, 255, 0.5, 1e-9, 1e9, 2**31, 2**63, 10**30, 1e308, float("inf"), float("nan")]
ODD_TEXTS = ["", " ", "1", "A", "../a", "\0", "é" * 2000, "$x^$", "<b>a", "a\nb", "none", "\ud800"]
ODD_VALUES = [*ODD_NUMBERS, *ODD_TEXTS, None, True, [], [[]], [0, 0], {}, {"": 1}]


def _leaves(data):
    if isinstance(data, dict | list):
        return [leaf for part in (data.values() if isinstance(data, dict) else data) for leaf in _leaves(part)]
    return [data]


def _in_place_of(value, random, whole):
    """A value from elsewhere in the file is likelier than an odd one to get past the first checks."""
    if random.random() < 0.25 and (alike := [leaf for leaf in _leaves(whole) if type(leaf) is type(value)]):
        return random.choice(alike)
    if isinstance(value, int | float | str) and random.random() < 0.6:
        return random.choice(ODD_TEXTS if isinstance(value, str) else ODD_NUMBERS)
    return random.choice(ODD_VALUES)


def spoiled(data, random, whole=None):
    """With one part of it changed, dropped or doubled."""
    whole = data if whole is None else whole
    if not (isinstance(data, dict | list) and data and random.random() < 0.95):
        return _in_place_of(data, random, whole)
    data = dict(data) if isinstance(data, dict) else list(data)
    keys = list(data) if isinstance(data, dict) else range(len(data))
    # A large part is chosen more often, but not so often that a long list hides its neighbours.
    (key,) = random.choices(keys, [(len(_leaves(data[key])) or 1) ** 0.5 for key in keys])
    way = random.random()
    if way < 0.08:
        del data[key]
    elif way < 0.12 and isinstance(data, list):
        data += data[key:]
    else:
        data[key] = spoiled(data[key], random, whole)
    return data


def spoiled_bytes(contents, random):
    """With up to two bytes put in somewhere, in place of none, of one, or of all the rest."""
    place = random.randrange(random.choice([len(contents), min(len(contents), 150)]))  # A header decides the most.
    if random.random() < 0.4:
        return contents[:place] + random.randbytes(1) + contents[place + 1 :]
    rest = contents[place + random.choice([0, 1, len(contents)]) :]
    return contents[:place] + random.randbytes(random.randrange(3)) + rest


def spoiled_words(text, odd_tokens, random):
    """With one word or sign replaced, dropped, or followed by an operator and another."""
    tokens = re.findall(r"//.*\n|\w+\s*|\W\s*", text)
    words = [place for place, token in enumerate(tokens) if token[0].isalnum()]
    numbers = [place for place in words if tokens[place].strip().isdigit()]
    way = random.random()
    if numbers and way < 0.25:
        tokens[random.choice(numbers)] = f"{random.choice(ODD_NUMBERS)} "
    elif way < 0.6:
        tokens[random.choice(words)] = random.choice([tokens[random.choice(words)], random.choice(odd_tokens)]) + " "
    elif way < 0.8:
        tokens[random.choice(words)] += f" {random.choice('+*%<')} {random.choice(odd_tokens)} "
    else:
        tokens[random.randrange(len(tokens))] = random.choice(["", *odd_tokens])
    return "".join(tokens)


def write_spoiled(path, data, dump, random):
    """Mostly with its structure spoiled, and sometimes its bytes."""
    if random.random() < 0.9:
        try:
            path.write_bytes(dump(spoiled(data, random)).encode())
            return path
        except (TypeError, AttributeError, UnicodeError):  # TOML cannot say that
            pass
    path.write_bytes(spoiled_bytes(dump(data).encode(), random))
    return path


def spoiled_tables(tables, random):
    """Of integers, with one value changed, or with one row dropped or doubled."""
    name = random.choice([name for name, table in tables.items() if len(next(iter(table.values())))])
    table, column = dict(tables[name]), random.choice(list(tables[name]))
    values, limits = table[column].copy(), np.iinfo(table[column].dtype)
    row = random.choice([0, len(values) - 1, random.randrange(len(values))])
    if random.random() < 0.15:
        copies = np.ones(len(values), int)
        copies[row] = random.choice([0, 2])
        table = {key: np.repeat(own, copies) for key, own in table.items()}
    else:
        near = [int(values[row]) + 1, int(values[row]) - 1, int(values.max()) + 1, int(random.choice(values))]
        far = [0, -1, limits.min, limits.max, 1 << random.randrange(limits.bits)]
        values[row] = min(max(random.choice(near + far), limits.min), limits.max)
        table[column] = values
    return {**tables, name: table}
