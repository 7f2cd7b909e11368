"""From a study's runs to processes: jobs, their costs, GPUs and states, and how they start."""
