# Model-written.
version: "3.1"

stories:
  - story: An edit towards a named label
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "can you make it positive?"
        intent: how_to_change
      - action: action_how_to_change

  - story: Another edit, twice
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "show me a different one"
        intent: another
      - action: action_another
      - user: "one more please"
        intent: another
      - action: action_another

  - story: Words that must stay
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "don't touch 'plot'"
        intent: how_to_change
      - action: action_how_to_change

  - story: Another field
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "edit the premise, not the hypothesis"
        intent: how_to_change
      - action: action_how_to_change

  - story: A convincing edit after a weakness
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "yes please do"
        intent: affirm
      - action: action_affirm

  - story: Declining the offer
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "no thank you"
        intent: cancel
      - action: action_cancel

  - story: Asking for a convincing edit
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "find an edit that really changes what it means"
        intent: how_to_change
      - action: action_how_to_change

  - story: Asking for MiCE
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "could you use MiCE for that"
        intent: how_to_change
      - action: action_how_to_change

  - story: A second opinion on a what-if
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what if I swap dull for gripping"
        intent: what_if
      - action: action_what_if
      - user: "does another model agree?"
        intent: second_opinion
      - action: action_second_opinion

  - story: Keeping an edit and asking why
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "ok keep it"
        intent: keep
      - action: action_keep
      - user: "why?"
        intent: why
      - action: action_why

  - story: Undoing
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what if I swap dull for gripping"
        intent: what_if
      - action: action_what_if
      - user: "keep this"
        intent: keep
      - action: action_keep
      - user: "undo it"
        intent: undo
      - action: action_undo

  - story: Back to the original
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what if I swap dull for gripping"
        intent: what_if
      - action: action_what_if
      - user: "great, use that one"
        intent: keep
      - action: action_keep
      - user: "back to original"
        intent: restore
      - action: action_restore

  - story: Comparing versions
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how could I change that?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "what if I swap dull for gripping"
        intent: what_if
      - action: action_what_if
      - user: "compare both"
        intent: compare
      - action: action_compare

  - story: What if, as an order
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "change wooden to superb"
        intent: what_if
      - action: action_what_if
      - user: "lose the first word"
        intent: what_if
      - action: action_what_if

  - story: What if, elliptically
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what if I swap dull for gripping"
        intent: what_if
      - action: action_what_if
      - user: "and without 'and'?"
        intent: what_if
      - action: action_what_if
      - user: "what about 'superb' instead?"
        intent: what_if
      - action: action_what_if

  - story: What if, with the new word first
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "gripping instead of dull"
        intent: what_if
      - action: action_what_if

  - story: What if, with an implied target
    steps:
      - user: "The waiter was rude."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what if the waiter were kind?"
        intent: what_if
      - action: action_what_if

  - story: What if, described
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "make it sound friendlier"
        intent: what_if
      - action: action_what_if

  - story: What if, with a whole new version
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "What if I write: A superb film, with a gripping plot."
        intent: what_if
      - action: action_what_if

  - story: What if, with a question in quotes
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "add \"why not\" at the end"
        intent: what_if
      - action: action_what_if
