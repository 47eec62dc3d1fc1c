"""Each kind of outcome is one module here. `Target.outcome` picks among them."""
