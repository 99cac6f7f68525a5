# The steps of a journey. `trout build` learns its checks.
version: 1
role: primary
steps:
- open: /products
- click: Birch product
- fill:
    Quantity: '2'
- click: Add to cart
- open: /checkout
- fill:
    Address: 1 Weir Lane
    City: Bath
    ZIP code: '01234'
    Delivery: express
- click: Continue
- click: Pay
