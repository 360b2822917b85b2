"""The full-screen client, a Textual app.

Textual reads markup in plain strings, so other people's text always goes in through `literal`.
"""
