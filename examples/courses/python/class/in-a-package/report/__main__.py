import sys

from .summary import summarise

rows = [line.split() for line in sys.stdin][1:]
print(summarise({name: int(mark) for name, mark in rows}))
