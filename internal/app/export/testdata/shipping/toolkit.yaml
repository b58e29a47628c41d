format: 1
name: shipping
version: 0.1.0
description: Tools whose types, names and texts are hard to carry into another framework.

tools:
  - src/shipping/parcels.py
  - src/shipping/names.py
  - use: src/shipping/depot.py:Depot.store
    init: {town: "${DEPOT_TOWN}"}
  - src/shipping/depot.py:show_account

config:
  DEPOT_TOWN: {description: Where the depot is., default: Leeds}
  DEPOT_ACCOUNT: {description: Whose depot it is., mock: mock-account}

effects:
  book_parcel: write
  weigh_crate: read
  cancel_parcel: destructive

test:
  expected_errors: [ShippingError, ValueError]
