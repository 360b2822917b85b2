"""What happens within one transaction: the rules of `rooms` and `contest`, on the `store`."""
