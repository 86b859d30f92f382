"""Process keyframes, the final dish frame and the paper's sampling strategies."""
