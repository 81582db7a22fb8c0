"""The prices that evolution needs, as kernels. `prices` itself has to work with no compiler."""

from numba.extending import register_jitable

from gaapp.formula import prices
from gaapp.formula.compiling import kernel

register_jitable(_nrt=False)(prices.integer_bits)
node_bits, start_bits, miss_bits = map(kernel(_nrt=False), (prices.node_bits, prices.start_bits, prices.miss_bits))
