"""The itemised and learned estimators, and the Estimate that both return."""
