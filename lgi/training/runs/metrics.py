"""The names of the metrics, and of the further columns that some runs have in runs.csv."""

METRIC_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "roc_auc": "ROC AUC",
    "average_precision": "average precision",
    "r2": "R²",
}

STALLED = "stalled"  # Whether training never got beyond the score of a constant answer.
OWN = "own_"  # Followed by the name of a scalar that the model reports.
TRIVIAL_SCORE = "trivial_score"  # That of always answering with the largest class, or with the mean.
CALIBRATION_ERROR = "test_calibration_error"
RECALL = "test_recall "  # Followed by a class's name.
PART_SCORE = "test_score of part "  # Followed by a number. These stand in for folds where there is only one split.
TEST_TO_TRAIN = "test_to_train"  # Test rows per training row, where a user gives several splits.
PARTS = "parts"  # The protocol that they then go by.
MOST_RECALLED_CLASSES = 50
