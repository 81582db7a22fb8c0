"""The fields of saved files, as docs/saved-files.md documents them.

Each line is one record: the class that holds it in memory, and the record's fields in their order. `field=attribute`
stands where the two names differ. A file holds only the fields, so a rename in the code changes a line here and
no file. Settings are saved under their public keywords. An attribute with the metadata `saved: False` is in no file.
"""

VERSION = 2

RECORDS = {
    # Data
    "Column": "name categories unit clock option refuses_fractions",
    "Schema": "columns target=label named header missing_words=missing former_names",
    "Dataset": "schema values target row_names left_out=ignored unlabelled parts notes group ordered "
    "long_integers time_order places",
    "Places": "files codes lines",
    "Classes": "codes names positive",
    "Numbers": "values cells unit places errors",
    "Clock": "start unit day_first wraps",
    "GroupColumn": "name values codes",
    "Split": "train validation test groups",
    "Pairs": "names output_name inputs outputs tolerance whole_inputs whole_outputs notes questions "
    "errors output_unit cells preparation gaps",
    # A table as it was read or edited
    "Draft": "origin table held_out",
    "Origin": "paths example validation test reading edited",
    "Table": "names columns sources lines named row_sources=origins declared roles=fixed_roles row_names former_names",
    "Cells": "numbers words codes decimal unit",
    "Source": "name format encoding separator decimal header_row sheet sheets notes",
    "Role": "use reason",
    # Networks
    "SavedNetwork": "model settings report generation generations stop",
    "Model": "preparation network classes positive threshold class_weights scale",
    "TargetScale": "mean deviation lowest highest unit",
    "Preparation": "schema scaling sources categories fills add multiply taming ranges",
    "AsinhTransform": "centres widths",
    "Network": "shape weights calibration",
    "Graph": "layers functions output senders receivers weights calibration",
    "Calibration": "scale offsets class_weights",
    "Shape": "layers hidden output",
    "Report": "classes train validation test notes split leaks linear",
    "NumberFigures": "r2 rmse mae guessing_mae rows intervals",
    "Figures": "accuracy largest_class_accuracy balanced_accuracy sensitivity specificity positive_predictive_value "
    "negative_predictive_value auc confusion effective_rows",
    "Comparison": "methods trials test_rows other_rows split task",
    "Trial": "method repeat accuracy balanced_accuracy auc seconds generations r2 rmse mae size",
    # Formulas
    "FoundFormula": "formula verdict explanation hits pair_count error output_name rivals candidates settings missed "
    "stop generations seconds holds_in_real outliers notes preparation is_measured r2 typical_error fit test "
    "no_rule next_terms name",
    "Fit": "formula constants spread scatter freedom headings ranges relative law refits",
    "Refit": "step values",
    "Constant": "name value error reach unit fixed ends",
    "Law": "name terms",
    "HeldOut": "rows r2 linear_r2",
    "Formula": "arithmetic names codes constants first_input starts keeps_fractions labels digits",
    "Candidate": "formula hits undefined error relative r2",
    "Rival": "formula inputs value answer_value=other_value law",
    # Projects
    "Experiment": "setting label runs conditions on_earlier_data",
    "LearningCurves": "value seed generations figures seconds stop",
    "Project": "network formula front_tab",
    "NetworkWork": "settings data=dataset draft run networks comparison comparison_is_current experiment",
    "FormulaWork": "settings names columns run output experiment",
    "SavedNetworkRun": "data=dataset split preparation settings progress",
    "SavedFormulaRun": "data=pairs settings progress",
    "Progress": "generation seconds generation_limit time_limit resumed_at=since stop history checkpoint=state",
    "History": "capacity stride seen generations=snapshots",
    "NetworkSnapshot": "generation population mean_age mean_fitness mean_outputs fittest fittest_outputs "
    "fittest_fitness fittest_age validation best=kept birth front census",
    "ScoredNetwork": "network generation figures score unseen",
    "Individual": "id parents generation genome size error mutation change island",
    "Census": "generation population living winner records gaps payoffs",
    "Birth": "shape genes fitness crossover sources mutations",
    "FormulaSnapshot": "generation stage leaders front=by_size best_error formulas_tried census shortcuts",
    # The classic methods' checkpoints, whose populations outlive any rename
    "ClassicState": "population generations_on_target snapshot",
    "ClassicPopulation": "genes ages fitness totals",
    "ClassicFormulaState": "trees ranking snapshot improved_at fitted_for differences",
    "Trees": "codes constants lengths",
}

# Each method, with the version of its working state. A state with no record above is saved by its attributes.
# A checkpoint of another version, or with other attributes, is stale. Raise a version when a meaning changes.
CHECKPOINTS = {
    "ClassicState": "classic 1",
    "EvolveState": "evolve 1",
    "GrowState": "grow 2",
    "HybridState": "hybrid 1",
    "BackpropState": "backprop 1",
    "ClassicFormulaState": "classic 1",
    "ModelState": "fit 1",
    "GuidedState": "guided 5",
}
