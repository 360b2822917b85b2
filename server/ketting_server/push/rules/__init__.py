"""Who gets which news, where it may be sent, and in what form."""
