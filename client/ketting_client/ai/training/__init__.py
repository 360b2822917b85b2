"""Trains the engine's networks by self-play. Run it as `python -m ketting_client.ai.training`."""
