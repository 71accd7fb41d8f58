"""Symbolic NumPy arrays, whose cells may depend on the deal.

NumPy itself works out each shape and dtype, on placeholder arrays. Whatever it would refuse is declined.
"""

from typing import Any

from hatlab.symbolic.python.arrays import elementwise, indexing, making, reducing
from hatlab.symbolic.python.arrays.indexing import attribute
from hatlab.symbolic.python.arrays.making import scalar_as

__all__ = ["FUNCTIONS", "attribute", "scalar_as"]

FUNCTIONS: dict[Any, Any] = making.FUNCTIONS | elementwise.FUNCTIONS | indexing.FUNCTIONS | reducing.FUNCTIONS
