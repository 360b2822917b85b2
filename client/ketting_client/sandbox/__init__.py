"""Runs other people's programs on bubblewrap. Every module but `warden` imports on any system."""
