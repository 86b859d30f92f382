"""VideoMamba (Li et al., 2024) and its selective scan."""
