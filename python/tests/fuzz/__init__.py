"""Seeded random LazyFrame programs, and their comparison with Polars.

A program is Python source, so one that fails can be read, cut down and run again. It has one right answer: whatever depends on
the order of rows follows a sort unless Polars promises that order, and floats that may differ in their last digits are computed
only by the last step.
"""

from .compare import Outcome, compare
from .queries import Program, program

__all__ = ["Outcome", "Program", "compare", "program"]
