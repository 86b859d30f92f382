"""Files in; timestamped frames and sound out. The only place that decodes."""
