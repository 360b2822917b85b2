"""Marks students' answers to the two course exercises."""
