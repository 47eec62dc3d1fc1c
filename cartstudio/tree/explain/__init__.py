"""A tree in words and regions: rules, traces and counterfactuals."""
