"""The load generator behind `ketting load`."""
