"""Three nodes play many games while things break; then what was seen is compared with the log."""
