"""`ketting contest`: entries against each other, and the folder to grade from."""
