"""The user's guess, as a model to fit or as a formula to take as it is."""

from functools import lru_cache

from gaapp.errors import InputError
from gaapp.formula.expression.operators import Arithmetic
from gaapp.formula.expression.parser import parse_guess
from gaapp.formula.expression.tokens import fault
from gaapp.formula.expression.trees import Formula
from gaapp.formula.measured.laws import named_model, same_curve
from gaapp.formula.measured.model import ParametricModel, has_constants, read_model
from gaapp.formula.measured.noise import Measurements
from gaapp.formula.pairs import Pairs
from gaapp.formula.search.model import ConstantsEvolution
from gaapp.settings.formula import FormulaSettings


def model_in(settings: FormulaSettings, pairs: Pairs) -> ParametricModel | None:
    """The guess as a model, unless it has no constants to fit and the method is a search. Raises where it is faulty."""
    text, only_fits = settings.guess, settings.method == "fit"
    if not text and only_fits:
        raise InputError("there is no model to fit", "guess", "Type one, such as a*exp(-x/tau) + c", field="guess")
    if not text or not (only_fits or has_constants(text, pairs)):
        return None
    return _model(text, pairs)


def _model(text: str, pairs: Pairs) -> ParametricModel:
    written = named_model(text, pairs.names, pairs.inputs) or text
    try:
        return read_model(written, pairs)
    except InputError as error:
        if written == text or error.column is None:
            raise
        raise fault(error.cause, max(error.column - len(written) + len(text), 0), error.remedy) from None  # as typed


def fit_guess(settings: FormulaSettings, pairs: Pairs, arithmetic: Arithmetic) -> Formula:
    """The guess in that arithmetic, with any constants fitted."""
    if not (model := model_in(settings, pairs)):
        return parse_guess(settings.guess or "", pairs, arithmetic)
    if arithmetic is Arithmetic.WHOLE:
        raise InputError(
            "constants are fitted in real arithmetic only",
            "guess",
            "Use numbers, or allow real arithmetic",
            field="guess",
        )
    (pairs := pairs.with_gaps_for(model.formula)).check_gaps()
    return _fitted(settings.guess, pairs.complete, settings.noise == "relative", settings.seed)


@lru_cache(1)  # the window's preview, a search's founders and its list of candidates all ask for the same fit
def _fitted(text: str, pairs: Pairs, relative: bool, seed: int) -> Formula:
    return ConstantsEvolution(_model(text, pairs), Measurements.of(pairs, relative)).run(seed)


def in_users_terms(formula: Formula, settings: FormulaSettings, pairs: Pairs) -> tuple[Formula, ParametricModel | None]:
    """The formula as a fit of the user's model, with that model, if it is the same curve; or else as it is."""
    model = model_in(settings, pairs) if formula.labels or settings.method == "fit" else None
    if model is None or len(model.formula.fitted) != len(formula.fitted):
        return formula, None
    is_own = (formula.codes, formula.labels) == (model.formula.codes, model.formula.labels)
    same = formula if is_own else same_curve(model, formula, pairs.inputs)
    return (same, model) if same else (formula, None)
