"""Training input for CPython: a broad mix of what scripts do, sharing no code with measure.py.

The benchmark's interpreter has no extension modules, so this imports only what needs none.
"""

import re
from collections import Counter, deque
from collections.abc import Iterator


def numbers(count: int, limit: int) -> Iterator[int]:
    seed = count
    for _ in range(count):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        yield (seed >> 8) % limit


class Account:
    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.balance = 100.0
        self.history: list[tuple[str, float]] = []

    @property
    def is_rich(self) -> bool:
        return self.balance > 150.0

    def pay(self, other: "Account", amount: float, *, fee: float = 0.0) -> None:
        if amount > self.balance:
            raise ValueError(f"{self.owner} cannot pay {amount:.2f}")
        self.balance -= amount + fee
        other.balance += amount
        self.history.append((other.owner, amount))


def bank(transfers: int) -> tuple[int, int]:
    accounts = [Account("owner%d" % index) for index in range(200)]
    refused = 0
    for number in numbers(transfers, 1 << 22):
        payer, payee = divmod(number % 40000, 200)
        try:
            accounts[payer].pay(accounts[payee], number % 61 / 2, fee=0.01)
        except ValueError:
            refused += 1
    return refused, sum(1 for account in accounts if account.is_rich)


def concordance(count: int) -> tuple[int, list[tuple[str, int]]]:
    syllables = "an be co di en fa go hu".split()
    text = " ".join(syllables[n % 8] + syllables[n // 8 % 8] * (n // 64) + ".,"[:n % 3]
                    for n in numbers(count, 256))
    words = re.findall(r"[a-z]+", text)
    places: dict[str, list[int]] = {}
    for place, word in enumerate(words):
        if not word.startswith("hu"):
            places.setdefault(word[:4].upper(), []).append(place)
    lines = [f"{word}: {len(found)}" for word, found in sorted(places.items())]
    return len(re.sub(r"[.,]+ ", "\n", text).splitlines() + lines), Counter(words).most_common(2)


def flood_fill(side: int) -> int:
    walls = {divmod(cell, side) for cell in numbers(side * side // 4, side * side)}
    queue = deque((0, column) for column in range(side))
    seen = set(queue)
    while queue:
        row, column = queue.popleft()
        for cell in (row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1):
            if min(cell) >= 0 and max(cell) < side and cell not in walls and cell not in seen:
                seen.add(cell)
                queue.append(cell)
    return len(seen)


def merge_sort(items: list[int]) -> list[int]:
    if len(items) < 6:
        return sorted(items, key=lambda item: item)
    left, right = merge_sort(items[:len(items) // 2]), merge_sort(items[len(items) // 2:])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


print(bank(60000))
print(concordance(50000))
print(flood_fill(150))
print(sum(a * b for a, b in zip(merge_sort(list(numbers(30000, 100000))), range(30000))))
