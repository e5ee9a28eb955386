"""Measured input for CPython: small applications that share no code with train.py.

It imports nothing, so that the time goes to running code and not to compiling the library.
"""


class Dice:
    def __init__(self, state: int) -> None:
        self.state = state

    def roll(self, sides: int) -> int:
        self.state = self.state * 48271 % 2147483647
        return self.state % sides


class Calculator:
    """A recursive-descent evaluator of sums and products."""

    def __init__(self, text: str) -> None:
        self.tokens = text.replace("(", "( ").replace(")", " )").split()[::-1]

    def accept(self, token: str) -> bool:
        if self.tokens and self.tokens[-1] == token:
            self.tokens.pop()
            return True
        return False

    def factor(self) -> int:
        if not self.accept("("):
            return int(self.tokens.pop())
        value = self.total()
        self.accept(")")
        return value

    def product(self) -> int:
        value = self.factor()
        while self.accept("*"):
            value = value * self.factor() % 1000003
        return value

    def total(self) -> int:
        value = self.product()
        while self.accept("+"):
            value += self.product()
        return value


def expression(dice: Dice, depth: int) -> str:
    if depth == 0:
        return str(dice.roll(1000))
    operator = "+*"[dice.roll(2)]
    return f"({expression(dice, depth - 1)} {operator} {expression(dice, dice.roll(depth))})"


def life(dice: Dice, generations: int) -> int:
    alive = {(dice.roll(40), dice.roll(40)) for _ in range(700)}
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    for _ in range(generations):
        neighbours: dict[tuple[int, int], int] = {}
        for x, y in alive:
            for dx, dy in around:
                cell = (x + dx) % 40, (y + dy) % 40
                neighbours[cell] = neighbours.get(cell, 0) + 1
        alive = {cell for cell, count in neighbours.items()
                 if count == 3 or count == 2 and cell in alive}
    return len(alive)


def weather_report(dice: Dice, count: int) -> str:
    rows = [f"station-{dice.roll(300)};{dice.roll(700) / 10 - 25:.1f}" for _ in range(count)]
    readings: dict[str, list[float]] = {}
    for row in rows:
        station, degrees = row.split(";")
        try:
            readings[station].append(float(degrees))
        except KeyError:
            readings[station] = [float(degrees)]
    spreads = []
    for station, values in readings.items():
        mean = sum(values) / len(values)
        spreads.append((sum((value - mean) * (value - mean) for value in values), station))
    return ", ".join(station.title() for _, station in sorted(spreads, reverse=True)[:3])


def knapsack(dice: Dice, items: int, capacity: int) -> int:
    best = [0] * (capacity + 1)
    for _ in range(items):
        weight, worth = 1 + dice.roll(60), dice.roll(500)
        for room in range(capacity, weight - 1, -1):
            if best[room - weight] + worth > best[room]:
                best[room] = best[room - weight] + worth
    return best[capacity]


def main() -> None:
    dice = Dice(977)
    print(sum(Calculator(expression(dice, 7)).total() for _ in range(700)))
    print(life(dice, 60))
    print(weather_report(dice, 30000))
    print(knapsack(dice, 250, 1500))


main()
