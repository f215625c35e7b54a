"""From a score to a verdict: thresholds and abstention."""
