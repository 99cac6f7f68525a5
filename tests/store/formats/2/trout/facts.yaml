# Which facts are wanted and which are given. Use `trout facts --set`.
version: 2
found:
  cookies:
    offer: soups
