"""Generated inputs, too large to commit: files for zstd, build manifests, documents and sound.

Training and measuring get different shapes, not only different seeds.
"""

import itertools
import json
import math
import random
import struct
import wave
from pathlib import Path


def _vocabulary(rng: random.Random, size: int) -> list[str]:
    letters = "etaoinshrdlcumwfgypbvk"
    weights = range(len(letters) + 2, 2, -1)
    return ["".join(rng.choices(letters, weights, k=rng.randint(2, 10))) for _ in range(size)]


def _prose(rng: random.Random, lines: int, vocabulary: int) -> bytes:
    """Sentences whose words follow Zipf's law, as those of real text do."""
    words = _vocabulary(rng, vocabulary)
    ranks = list(itertools.accumulate(1 / rank for rank in range(1, vocabulary + 1)))
    return "".join(
        " ".join(rng.choices(words, cum_weights=ranks, k=rng.randint(4, 16))).capitalize() + ".\n"
        for _ in range(lines)).encode()


def _server_log(rng: random.Random, lines: int) -> bytes:
    pages = _vocabulary(rng, 400)
    return "".join(
        f"{line * 7 + rng.randrange(7):09} client{rng.randrange(900)} GET /{rng.choice(pages)}/"
        f"{rng.choice(pages)} {rng.choice([200, 200, 200, 304, 404])} {rng.randrange(50000)}\n"
        for line in range(lines)).encode()


def _json_records(rng: random.Random, lines: int) -> bytes:
    names = _vocabulary(rng, 2500)
    return "".join(
        f'{{"id": {line}, "name": "{rng.choice(names)}", "price": {rng.uniform(1, 99):.2f}, '
        f'"tags": "{",".join(rng.sample(names[:60], rng.randint(0, 4)))}"}}\n'
        for line in range(lines)).encode()


def _binary_table(rng: random.Random, rows: int, layout: str) -> bytes:
    return b"".join(struct.pack(layout, row, int(rng.expovariate(0.02)), rng.randrange(4))
                    for row in range(rows))


def write_zstd(folder: Path) -> None:
    rng = random.Random(1)
    (folder / "train.bin").write_bytes(
        _prose(rng, 15000, 6000) + _server_log(rng, 20000) + _binary_table(rng, 40000, "<IIQ"))
    (folder / "measure.bin").write_bytes(
        _json_records(rng, 15000) + _binary_table(rng, 40000, ">QHH") + _prose(rng, 15000, 20000))


_RULES = """\
rule compile
  command = c++ $flags $includes -c $in -o $out
  description = Compiling $out
rule archive
  command = ar rcs $out $in
rule link
  command = c++ $in -o $out $libraries
  description = Linking $out
"""


def _manifest(rng: random.Random, libraries: int, units: int, headers: int) -> str:
    """A project of static libraries.  Sources are phony, so that no file needs to exist."""
    words = _vocabulary(rng, 500)
    lines = [_RULES, "common = -O2 -Wall"]
    known_headers: list[str] = []
    archives: list[str] = []
    for index in range(libraries):
        folder = f"{'/'.join(rng.sample(words, rng.randint(1, 3)))}{index}"
        stems = [f"{folder}/{word}" for word in sorted(set(rng.sample(words, units)))]
        lines.append(f"# The library in {folder}")
        known_headers += [f"src/{stem}.h" for stem in stems]
        for stem in stems:
            lines += [f"build src/{stem}.cc src/{stem}.h: phony",
                      f"build obj/{stem}.o: compile obj/../src/{stem}.cc | $",
                      f"    {' '.join(rng.choices(known_headers, k=headers))}",
                      f"  flags = $common -D{rng.choice(words).upper()}={index}",
                      f"  includes = -Isrc/{folder} -I./src"]
        archives.append(f"lib/{folder}.a")
        lines += [f"build {archives[-1]}: archive {' '.join(f'obj/{stem}.o' for stem in stems)}",
                  f"build bin/tool{index}: link {archives[-1]} {rng.choice(archives)}",
                  "  libraries = -lm"]
    return "\n".join(lines) + "\n"


def write_ninja(folder: Path) -> None:
    rng = random.Random(2)
    (folder / "train.ninja").write_text(_manifest(rng, libraries=200, units=15, headers=10))
    (folder / "measure.ninja").write_text(_manifest(rng, libraries=55, units=60, headers=20))


def _documents(n_orders: int, n_places: int) -> tuple[object, object]:
    rng = random.Random(3)
    words = _vocabulary(rng, 3000)
    orders = [{"id": order, "customer": " ".join(rng.sample(words, 2)), "paid": rng.random() < 0.8,
               "items": [{"name": rng.choice(words), "count": rng.randint(1, 9),
                          "price": round(rng.uniform(1, 99), 2)} for _ in range(rng.randint(1, 5))]}
              for order in range(n_orders)]
    places = {f"{rng.choice(words)}{place}": {
        "note": " ".join(rng.choices(words, k=rng.randint(0, 12))) or None,
        "outline": [[round(rng.uniform(-90, 90), 5), rng.randrange(9000)]
                    for _ in range(rng.randint(2, 8))],
        "tags": dict(zip(rng.sample(words[:80], 3), rng.sample(words, 3)))}
        for place in range(n_places)}
    return orders, places


def write_json(folder: Path) -> None:
    orders, places = _documents(4000, 3000)
    (folder / "train.json").write_text(json.dumps(orders, indent=2))
    (folder / "measure.json").write_text(json.dumps(places))


def _xml(name: str, value: object) -> str:
    if isinstance(value, list) and all(isinstance(part, (int, float)) for part in value):
        return f'<{name} x="{value[0]}" y="{value[1]}"/>'
    if isinstance(value, list):
        return "".join(_xml(name.removesuffix("s"), part) for part in value)
    if isinstance(value, dict):
        numbers = {key: part for key, part in value.items() if isinstance(part, int)}
        attributes = "".join(f' {key}="{part}"' for key, part in numbers.items())
        content = "".join(_xml(key, part) for key, part in value.items() if key not in numbers)
        return f"<{name}{attributes}>{content}</{name}>\n"
    return f"<{name}>{value}</{name}>"


def write_xml(folder: Path) -> None:
    orders, places = _documents(4000, 4000)
    (folder / "train.xml").write_text(_xml("shop", {"orders": orders}))
    (folder / "measure.xml").write_text(_xml("map", places))


def _yaml(value: object, indent: str) -> str:
    """In block style, but for lists of numbers."""
    if isinstance(value, dict):
        return "".join(f"\n{indent}{key}: {_yaml(part, indent + '  ')}"
                       for key, part in value.items())
    if isinstance(value, list) and not isinstance(value[0], (int, float)):
        return "".join(f"\n{indent}- {_yaml(part, indent + '  ')}" for part in value)
    return value if isinstance(value, str) else json.dumps(value)


def write_yaml(folder: Path) -> None:
    for name, document in zip(("train", "measure"), _documents(800, 600)):
        (folder / f"{name}.yaml").write_text(_yaml(document, "") + "\n")


def _write_tune(path: Path, rng: random.Random, note_length: int, harmonics: int,
                noise: float) -> None:
    """Six seconds of fading notes, each panned at random, over noise."""
    rate = 44100
    frames = bytearray()
    for _ in range(6 * rate // note_length):
        step, pan = math.tau * 110 * 2 ** (rng.randrange(36) / 12) / rate, rng.random()
        for i in range(note_length):
            level = 9000 * math.exp(-4 * i / note_length) * sum(
                math.sin(k * step * i) / k for k in range(1, harmonics + 1))
            frames += struct.pack("<hh", *(int(share * level + rng.gauss(0, noise))
                                           for share in (pan, 1 - pan)))
    with wave.open(str(path), "wb") as sound:
        sound.setparams((2, 2, rate, 0, "NONE", ""))
        sound.writeframes(frames)


def write_sound(folder: Path) -> None:
    rng = random.Random(4)
    _write_tune(folder / "train.wav", rng, note_length=14000, harmonics=4, noise=300)
    _write_tune(folder / "measure.wav", rng, note_length=6000, harmonics=9, noise=80)
