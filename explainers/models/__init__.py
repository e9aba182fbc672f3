"""Neural networks: loaded once, kept on the device, shared by every role they serve."""
