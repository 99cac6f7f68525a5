# Where journeys have been searched for, and the writes that none reaches. `trout build` rewrites this.
version: 1
sandbox:
  screens:
    /: 671ebd55
    /about: ba57f1f8
    /account: a19a89db
    /account/addresses: 12e0ea55
    /admin: a874b714
    /auth: ac0bf124
    /cart: dccff2bd
    /checkout: c7b3553c
    /contact: 9b2b3b5c
    /orders: 5eb9f242
    /orders/:id: e244dfb3
    /products: cc2c2e4c
    /products/:id: 7d239856
