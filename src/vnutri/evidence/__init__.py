"""Sight, speech, captions, scale and written recipes. Each yields observations."""
