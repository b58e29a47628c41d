- name: classes arrive as classes, and the result is JSON
  tool: book_parcel
  args: {to: {town: York}, size: {kilos: 2}, day: "2030-01-07", speed: fast, tags: [a]}
  expect:
    equals: {day: "2030-01-07", speed: fast, price: "4.50", tags: [FAST, GB, Monday, York, float, set]}

- name: what is left out has its default
  tool: book_parcel
  args: {to: {town: York, country: FR}, size: {kilos: 2.5, labels: [glass]}, day: "2030-01-08"}
  expect: {json: {tags: [FR, NoneType, SLOW, Tuesday, York, float, glass]}}

- name: recursion, with no key added
  tool: weigh_crate
  args: {crate: {kilos: 1, inside: [{kilos: 2, inside: [{kilos: 4}]}]}}
  expect: {equals: {kilos: 7, keys: [kilos, inside]}}

- name: unions and dicts
  steps:
    - tool: pay_postage
      args: {method: {card-number: "4000"}, extras: {gift: true}}
      expect: {equals: "{'card-number': 'str'} {'gift': True}"}
    - {tool: pay_postage, args: {method: {code: A, expires: "2030-01-01"}}, expect: {contains: [code, None]}}

- name: a tuple, by position
  steps:
    - {tool: find_lockers, args: {near: [53.9, -1]}, expect: {equals: [tuple, [53.9, -1.0], 5, 10]}}
    - {tool: find_lockers, args: {near: [0, 0], limit: 2}, expect: {equals: [tuple, [0, 0], 2, 10]}}

- name: what is left out never arrives as None
  tool: change_parcel
  args: {number: null, crate: {kilos: 1}}
  expect: {equals: {number: null, crate: {kilos: 1}, within: 10}}

- name: null clears
  tool: change_parcel
  args: {number: 1, note: null, within: null}
  expect: {equals: {number: 1, note: null, within: null}}

- name: null clears within an object
  tool: change_parcel
  args: {number: 1, crate: {kilos: 1, note: null}}
  expect: {equals: {number: 1, crate: {kilos: 1, note: null}, within: 10}}

- name: an object with a value stays whole
  tool: insure_parcel
  args: {worth: {value: 5, currency: GBP}}
  expect: {equals: {value: 5, currency: GBP}}

- name: async, and expected errors
  steps:
    - {tool: cancel_parcel, args: {number: 7}, expect: {equals: Cancelled 7 as unwanted.}}
    - {tool: cancel_parcel, args: {number: 0}, expect: {ok: false, equals: "ValueError: Numbers start at 1."}}
    - tool: cancel_parcel
      args: {number: 101}
      expect: {ok: false, equals: 'ShippingError: There is no parcel "101" in Zürich.'}

- name: names that frameworks reserve
  tool: print_label
  args: {config: a, json: b, schema: c, agent: d, model_config: e, ctx: f, callbacks: g, _hidden: h, run_manager: i}
  expect: {equals: abcdefghita}

- name: a method keeps its object
  steps:
    - {tool: store, args: {item: lamp}, expect: {equals: 1 stored in Leeds.}}
    - {tool: store, args: {item: rug}, expect: {equals: 2 stored in Leeds.}}

- name: config on import and in a call
  tool: show_account
  expect: {equals: [mock-account, mock-account]}
