# EnsembleForest with full trees or stumps, three node sizes, and with or without expected errors
full_min1_error: {_target_: &forest efbench.combiners.ensemble_forest.EnsembleForest, max_depth: null, min_node_size: 1, error: avg_error}
full_min1_no_error: {_target_: *forest, max_depth: null, min_node_size: 1, error: none}
full_min10_error: {_target_: *forest, max_depth: null, min_node_size: 10, error: avg_error}
full_min10_no_error: {_target_: *forest, max_depth: null, min_node_size: 10, error: none}
full_min100_error: {_target_: *forest, max_depth: null, min_node_size: 100, error: avg_error}
full_min100_no_error: {_target_: *forest, max_depth: null, min_node_size: 100, error: none}
stumps_min1_error: {_target_: *forest, max_depth: 1, min_node_size: 1, error: avg_error}
stumps_min1_no_error: {_target_: *forest, max_depth: 1, min_node_size: 1, error: none}
stumps_min10_error: {_target_: *forest, max_depth: 1, min_node_size: 10, error: avg_error}
stumps_min10_no_error: {_target_: *forest, max_depth: 1, min_node_size: 10, error: none}
stumps_min100_error: {_target_: *forest, max_depth: 1, min_node_size: 100, error: avg_error}
stumps_min100_no_error: {_target_: *forest, max_depth: 1, min_node_size: 100, error: none}
