"""Keeping the peace: blocks, reports, and addresses that may claim no names for a while."""
