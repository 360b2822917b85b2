"""Names: claiming one, signing in with it, and renaming or erasing it."""
