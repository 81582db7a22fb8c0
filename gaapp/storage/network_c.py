"""A network as a C99 file that needs libm alone, in double or single precision."""

import re
import zlib
from string import Template

import numpy as np

from gaapp.network.forward import Activation
from gaapp.network.graph import Graph
from gaapp.network.model import Model
from gaapp.network.wiring import ignored_columns, live_inputs, neurons
from gaapp.storage.network_recipe import (
    FUNCTIONS,
    check_fits_single,
    column_units,
    gap_numbers,
    known_spellings,
    shared_fields,
    wrap_items,
)

_CALLS = re.compile(r'"[^"]*"|\b(exp|tanh|sin|asinh|hypot|fmin|fmax)\(')  # of libm, but not within a user's text

_LAST_SCALING = {
    "softmax": """
    for (int i = 0; i < INPUTS; i++) inputs[i] = 1 / (1 + exp(-inputs[i]));""",
    "energy": """
    $real length = 0;
    for (int i = 0; i < INPUTS; i++) length = hypot(length, inputs[i]);
    for (int i = 0; i < INPUTS && length > 0; i++) inputs[i] /= length;""",
}

_TWO_CLASSES = Template("""\
    $real x = sums[0];
    $real chance = fmin(fmax($output, 0), 1);
    chances[$positive] = chance;
    chances[$other] = 1 - chance;
    return chance > $threshold ? $positive : $other;""")

_MANY_CLASSES = Template("""\
    /* The answer is the class whose chance, times its weight, is largest. */
    static const $real class_weights[NETWORK_CLASSES] = {$class_weights};
    int best = 0;
    $real total = 0;
    for (int i = 1; i < NETWORK_CLASSES; i++)
        if (sums[i] > sums[best]) best = i;
    for (int i = 0; i < NETWORK_CLASSES; i++) total += chances[i] = exp(sums[i] - sums[best]);
    for (int i = 0; i < NETWORK_CLASSES; i++) chances[i] /= total;
    for (int i = 0; i < NETWORK_CLASSES; i++)
        if (chances[i] * class_weights[i] > chances[best] * class_weights[best]) best = i;
    return best;""")

_NUMBER = Template("    return fmin(fmax($mean + $deviation * sums[0], $lowest), $highest);")

_LAYERED = (
    """\
enum { LAYERS = $layer_count, WIDEST = $widest };
static const int sizes[LAYERS] = {$sizes};

/* Layer by layer and neuron by neuron: the bias, then a weight for each neuron of the layer before. */
static const $real weights[] = {$weights};""",
    """\
    $real signals[2][WIDEST];
    const $real *weight = weights;
    prepare(cells, signals[0]);
    for (int layer = 1; layer < LAYERS; layer++) {
        const $real *before = signals[(layer - 1) % 2];
        for (int neuron = 0; neuron < sizes[layer]; neuron++) {
            $real x = *weight++;
            for (int i = 0; i < sizes[layer - 1]; i++) x += *weight++ * before[i];
            signals[layer % 2][neuron] = layer == LAYERS - 1 ? x : ($hidden);
        }
    }
    const $real *sums = signals[(LAYERS - 1) % 2];""",
)

_GROWN = (
    """\
enum { NEURONS = $neuron_count, OUTPUTS = $outputs };
enum { $function_names };

/* Each neuron's function, and how many of the connections are its own. Signal 0 is the 1 that carries a bias. */
static const unsigned char functions[NEURONS] = {$functions};
static const $index counts[NEURONS] = {$counts};
static const $index senders[] = {$senders};
static const $real weights[] = {$weights};""",
    """\
    $real signals[1 + INPUTS + NEURONS] = {1};
    prepare(cells, signals + 1);
    for (int neuron = 0, at = 0; neuron < NEURONS; neuron++) {
        $real x = 0;
        for (long left = counts[neuron]; left > 0; left--, at++) x += weights[at] * signals[senders[at]];
        switch (functions[neuron]) {$cases
        }
        signals[1 + INPUTS + neuron] = x;
    }
    const $real *sums = signals + 1 + INPUTS + NEURONS - OUTPUTS;""",
)

_FILE = Template("""\
/* A $layers network, trained with gaapp. It is C99 and needs only libm; do not compile it with -ffast-math.
 * Its numbers take $constant_bytes bytes of read-only memory, and a call about $stack_bytes bytes of stack.
 *
 * network_predict takes one cell for each of network_columns,
 * $purpose.
 * A missing cell is NAN. For a cell of a text column, pass what network_category returns for the column's index
 * and the UTF-8 text.$units$ignoring
 */
#include <math.h>

#define NETWORK_COLUMNS $column_count
$class_count
$function$signature;
$function$real network_category(int column, const char *text);

${table}const char *const network_columns[NETWORK_COLUMNS] = {$columns};
$table$target

enum { INPUTS = $inputs };

/* For each input: its column, its category (-1 for a number), what stands in for a missing cell, and its scaling. */
static const int sources[INPUTS] = {$sources};
static const int categories[INPUTS] = {$categories};
static const $real fills[INPUTS] = {$fills};
static const $real add[INPUTS] = {$add};
static const $real multiply[INPUTS] = {$multiply};

/* An input whose width is not 0 has wild cells or a long tail, and is tamed before it is scaled. */
static const $real centres[INPUTS] = {$centres};
static const $real widths[INPUTS] = {$widths};

$tables

$function$real network_category(int column, const char *text) {
    static const struct { const char *text; int column, category; } spellings[] = {$spellings};
    for (int i = 0; text && spellings[i].text; i++) {
        const char *known = spellings[i].text, *given = text;
        while (*known && *known == *given) known++, given++;
        if (*known == *given && spellings[i].column == column) return spellings[i].category;
    }
    return NAN;
}

static void prepare(const $real *cells, $real *inputs) {
    for (int i = 0; i < INPUTS; i++) {
        $real cell = cells[sources[i]];
        int missing = isnan(cell)$or_gap;
        $real x = missing ? fills[i] : categories[i] < 0 ? cell : cell == categories[i];
        if (widths[i] > 0 && !missing) x = asinh(fmin(fmax((x - centres[i]) / widths[i], -$limit), $limit));
        inputs[i] = (x + add[i]) * multiply[i];
    }$last_scaling
}

$function$signature {
$forward
$decision
}
""")


def c_header(model: Model) -> str:
    """The file in single precision and with static names only, so that any number of source files can include it."""
    source = c_source(model, single=True, static=True)
    guard = f"NETWORK_{zlib.crc32(source.encode()):08X}_H"  # a guard shared with another network would hide that one
    return source.replace("\n#include", f"\n#ifndef {guard}\n#define {guard}\n\n#include", 1) + "\n#endif\n"


def c_source(model: Model, single: bool = False, static: bool = False) -> str:
    """The file, in which names from the data appear only as escaped string literals."""
    if single:
        check_fits_single(model)
    preparation, inputs, real = model.preparation, len(live_inputs(model)), "float" if single else "double"
    literal, width = (_single, 4) if single else (repr, 8)
    spellings = [
        f"{{{_string(text)}, {column}, {category}}}"
        for column, known in known_spellings(model).items()
        for text, category in known.items()
    ]
    is_grown = isinstance(model.network, Graph)
    own, weights, index_bytes, signals = _grown(model) if is_grown else _layered(model)
    fields = shared_fields(model, "c", literal) | own | {"real": real, "weights": wrap_items(map(literal, weights))}
    decision = _NUMBER if model.scale else _MANY_CLASSES if model.positive is None else _TWO_CLASSES
    tables, forward = (Template(part).substitute(fields) for part in (_GROWN if is_grown else _LAYERED))
    ignored = wrap_items(map(str, ignored_columns(model)), " *")
    source = _FILE.substitute(
        fields | _interface(model, real),
        function="static inline " * static,
        table="static " * static,
        constant_bytes=f"{width * (len(weights) + 5 * inputs + len(model.classes)) + 8 * inputs + index_bytes:,}",
        stack_bytes=f"{width * signals:,}",
        units="".join(f"\n * {_string(name)} is in {_string(unit)}." for name, unit in column_units(model).items()),
        ignoring=f"\n * It ignores the columns with these indices: {ignored}" if ignored else "",
        column_count=len(preparation.schema.columns),
        columns=wrap_items(map(_string, preparation.schema.names)),
        inputs=inputs,
        spellings=wrap_items([*spellings, "{0, 0, 0}"], "    "),
        or_gap="".join(f" || (categories[i] < 0 && cell == {literal(gap)})" for gap in gap_numbers(preparation)),
        last_scaling=Template(_LAST_SCALING.get(preparation.scaling, "")).substitute(fields),
        tables=tables,
        forward=forward,
        decision=decision.substitute(fields),
    )
    return _CALLS.sub(lambda found: f"{found[1]}f(" if found[1] else found[0], source) if single else source


def _layered(model: Model) -> tuple[dict[str, str], list[float], int, int]:
    """Its own fields, its weights, the bytes of its other tables, and how many signals it holds at once."""
    layers = model.network.shape.layers
    fields = {"layer_count": str(len(layers)), "widest": str(max(layers)), "sizes": wrap_items(map(str, layers))}
    return fields, model.network.weights.tolist(), 4 * len(layers), 2 * max(layers)


def _grown(model: Model) -> tuple[dict[str, str], list[float], int, int]:
    """As `_layered`, with the live connections alone."""
    own = list(neurons(model))
    connections = [{0: one.bias} | {1 + sender: weight for sender, weight in one.weights.items()} for one in own]
    connections = [{sender: weight for sender, weight in each.items() if weight} or {0: 0.0} for each in connections]
    signals, functions = 1 + len(live_inputs(model)) + len(own), dict.fromkeys(one.function for one in own)
    index = np.min_scalar_type(signals).itemsize
    fields = {
        "neuron_count": str(len(own)),
        "outputs": str(model.network.shape.layers[-1]),
        "index": {1: "unsigned char", 2: "unsigned short"}.get(index, "long"),
        "function_names": ", ".join(function.name for function in functions),
        "functions": wrap_items(one.function.name for one in own),
        "cases": "".join(
            f"\n        case {one.name}: x = {FUNCTIONS[one]['c']}; break;"
            for one in functions
            if one is not Activation.LINEAR
        ),
        "counts": wrap_items(str(len(each)) for each in connections),
        "senders": wrap_items(str(sender) for each in connections for sender in each),
    }
    weights = [weight for each in connections for weight in each.values()]
    return fields, weights, len(own) + index * (len(own) + len(weights)), signals


def _single(number: float) -> str:
    return repr(number) if isinstance(number, int) else f"{np.float32(number)!s}f"


def _interface(model: Model, real: str) -> dict[str, str]:
    """The parts of the file that say what it predicts."""
    if model.scale:
        return {
            "purpose": "and returns the row's network_target, held within the range that the network learned",
            "class_count": "",
            "signature": f"{real} network_predict(const {real} cells[NETWORK_COLUMNS])",
            "target": f"const char *const network_target = {_string(model.preparation.schema.label)};",
        }
    classes = wrap_items(_string(str(name)) for name in model.classes)
    return {
        "purpose": "fills in the chance of each of network_classes, and returns the index of the row's class",
        "class_count": f"#define NETWORK_CLASSES {len(model.classes)}\n",
        "signature": f"int network_predict(const {real} cells[NETWORK_COLUMNS], {real} chances[NETWORK_CLASSES])",
        "target": f"const char *const network_classes[NETWORK_CLASSES] = {{{classes}}};",
    }


def _string(text: str) -> str:
    """Octal escapes for all that could end a literal or a comment around it, or begin a trigraph."""
    characters = (
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?*' else f"\\{byte:03o}" for byte in text.encode()
    )
    return f'"{"".join(characters)}"'
