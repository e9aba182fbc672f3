# Model-written.
version: "3.1"

stories:
  - story: A two-word text
    steps:
      - user: "Great film"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "Pretty awful"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A text with why in it
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "I can't tell you why, but I loved it"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A text that is a question
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "Why is this so expensive? The quality is terrible."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A text with what if in it
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "What if they had hired a real writer? We'll never know."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A text that thanks
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "thanks for ruining my holiday"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A text that gives an order
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "Try the fish soup, it is wonderful"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A news story
    steps:
      - user: "Amazon to add 5,000 jobs at new warehouses"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A post
    steps:
      - user: "you are a clown and nobody likes you"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A text with odd characters
    steps:
      - user: "R&D <3 \"q\" 😀 2020"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A question and its text, first thing
    steps:
      - user: "why is this negative: the soup was cold"
        intent: why
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: A question and its text, later on
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how do I make this positive: The soup was cold."
        intent: how_to_change
      - action: action_how_to_change

  - story: A text, then its question
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "The hotel was filthy. Why is this negative?"
        intent: why
      - action: action_why

  - story: An example
    steps:
      - user: "could I see an example"
        intent: example
      - action: action_example
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "why?"
        intent: why
      - action: action_why

  - story: Announcing a text
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "let me try another text"
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - user: "A lovely little film."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: Two fields, one at a time
    steps:
      - user: "A man is cooking dinner."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "A man is in a kitchen."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]
      - user: "why?"
        intent: why
      - action: action_why

  - story: A passage, a question and choices
    steps:
      - user: "Tom lost his hat. He looked in the shed. It was on the dog."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "What did Tom lose?"
        intent: out_of_scope
      - action: input_form
      - user: "hat, coat, shoe"
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: Fields by name
    steps:
      - user: "premise: A dog runs on grass. hypothesis: An animal moves."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]

  - story: Switching task
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "switch to fact checking"
        intent: switch_task
      - action: action_switch_task
      - slot_was_set: [{input: null}]
      - user: "why?"
        intent: why
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
