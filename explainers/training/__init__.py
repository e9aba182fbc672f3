"""Fine-tuning T5 models: MiCE's editor, and a rationalizer."""
