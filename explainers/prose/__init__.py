"""Generated prose. None of it is a measurement of the predictor."""
