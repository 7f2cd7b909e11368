"""The value that each setting has wherever a run id or a stored file does not name it. No entry may ever change.

Ids and stored settings hold only what differs from this table. A default in a settings class is therefore free to
improve: the runs that take it get new ids, and no stored file changes its meaning. A new setting is added here with the
value under which the code behaves as it did without it.
"""

from typing import Any

# By the name of the class that declares the setting. A new class goes at the end.
FROZEN_DEFAULTS: dict[str, dict[str, Any]] = {
    "DataSettings": {
        "protocol": "cv10",
        "labels_per_class": 5,
        "features": "raw",
        "class_weights": "none",
        "interplay_hops": None,
    },
    "TrainingSettings": {
        "epochs": 1000,
        "patience": None,
        "select_by": "score",
        "lr": 0.01,
        "weight_decay": 0.0,
        "optimizer": "adam",
        "warmup_steps": 0,
    },
    "InputSettings": {
        "symmetrize": False,
        "self_loops": "add",
        "batch_size": 1000,
        "fanout": 1000,
        "hops": 1,
        "pooling": "mean",
        "targets": None,
    },
    "LayerSettings": {
        "width": 32,
        "activation": "elu",
        "dropout": 0.0,
    },
    "LatentLayerSettings": {
        "k": 5,
        "modules": 1,
        "dim": 4,
        "dim_counts": "component",
        "hidden_per_dim": None,
        "squash": "tanh",
        "scale": 0.5,
        "scale_euclidean": True,
        "log_temperature": 4.0,
        "log_temperature_limit": 5.0,
        "squared": False,
        "allow_self": False,
        "detach_input": True,
        "sample_in_eval": True,
        "edge_direction": "in",
        "graph_gradient": "reward",
        "backend": "auto",
    },
    "GraphLossSettings": {
        "graph_loss_weight": 1.0,
        "graph_loss_reduction": "mean",
        "graph_loss_term": "log_prob",
        "reward": "own",
        "reward_beta": 0.9,
        "selection_samples": 1,
        "eval_samples": 10,
    },
    "OptionalSettings": {
        "ablation": "none",
        "layers": 2,
        "heads": 4,
        "input_dropout": 0.0,
        "parts": None,
        "parts_per_batch": 1,
    },
    "BackboneSettings": {
        "backbone": "paper",
        "feed_forward": 1.0,
    },
    "CurvatureSettings": {
        "curvature": "exact",
    },
    "HopSettings": {
        "filter_hops": 10,
    },
    "JaccardSettings": {
        "jaccard_threshold": 0.01,
    },
    "NearestSettings": {
        "knn_metric": "euclidean",
    },
    "LGISettings": {
        "spaces": "EHHSS",
        "steps_per_draw": 5,
        "draw_from": "all",
        "neighborhood_weight": 1.0,
        "reward_weight": 0.0,
        "simplicity_weight": 1.0,
    },
    "PratSettings": {
        "metric_start": "signature",
    },
    "FilterSettings": {
        "teleport": 0.1,
        "decay_filter": True,
    },
    "CuspSettings": {
        "components": "auto",
    },
    "WorkspaceSettings": {
        "slots": 16,
        "walks": 10,
        "walk_length": 40,
        "walk_dim": 128,
    },
    "GilSettings": {
        "keep": 0.6,
        "environments": 3,
        "penalty": 0.001,
        "edge_score": "inner",
        "edge_mask": "top",
        "keep_prior": 0.7,
        "pool_lone_nodes": True,
        "classifier_input": "features",
    },
    "NeighborSettings": {
        "neighbor_metric": "auto",
    },
    "LdsSettings": {
        "graph_lr": 1.0,
        "unrolled_steps": 5,
        "inner_steps": 400,
    },
    "IdglSettings": {
        "input_share": 0.8,
        "update_share": 0.1,
        "smoothness_weight": 0.2,
        "degree_weight": 0.0,
        "sparsity_weight": 0.0,
        "least_similarity": 0.0,
        "passes": 10,
        "pass_tolerance": 4e-05,
        "later_dropout": 0.5,
        "single_pass_epochs": 0,
        "edge_dropout": 0.0,
    },
    "AnchorSettings": {
        "anchors": 700,
    },
    "LowRankSettings": {
        "graph_lr": 0.01,
        "sparsity_weight": 0.0005,
        "rank_weight": 1.5,
        "task_weight": 1.0,
        "gcn_steps": 2,
        "shrink_every": 1,
        "weight_init": "fan_out",
    },
    "ProGnnSettings": {
        "smoothness_weight": 0.001,
    },
    "SlapsSettings": {
        "generator": "diagonal",
        "generator_activation": "tanh",
        "denoising_weight": 10.0,
        "denoising_share": 0.2,
        "masked_share": 0.1,
        "denoiser_width": 128,
        "denoiser_lr": 0.001,
        "edge_dropout": 0.5,
        "denoiser_edge_dropout": 0.25,
    },
    "LatentConvSettings": {
        "manifold": "E",
    },
}
