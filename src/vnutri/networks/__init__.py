"""Encoders, VideoMamba and fusion heads. Tensors in, tensors out."""
