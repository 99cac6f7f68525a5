"""Prints each case's verdict as it comes, and then how many of each group were right."""

from collections import Counter


class Tally:
    def __init__(self):
        self._right, self._total = Counter(), Counter()

    def add(self, group, name, is_right, said):
        self._right[group] += is_right
        self._total[group] += 1
        print(f"{'ok   ' if is_right else 'WRONG'} {group} {name}: {said}", flush=True)

    def sum_up(self):
        for group, total in self._total.items():
            print(f"{group}: {self._right[group]} of {total} right")
