"""HD-EPIC, Nutrition5k, training and the measurements. Never imported to make an estimate."""
