"""Rooms as synchronous state machines. A room is the fold of its records; nothing here does I/O."""
