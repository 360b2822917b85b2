"""Groups: classes and clubs that outlast their events."""
