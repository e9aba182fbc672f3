# Model-written.
version: "3.1"

stories:
  - story: Why, before any input
    steps:
      - user: "why?"
        intent: why
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "The soup was cold."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: How to change it, before any input
    steps:
      - user: "how would I change it"
        intent: how_to_change
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "The soup was cold."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: What if, before any input
    steps:
      - user: "what if I remove cold"
        intent: what_if
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "The soup was cold."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: A second question before any input
    steps:
      - user: "why?"
        intent: why
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "how sure is the model"
        intent: confidence
      - action: action_new_input
      - action: input_form

  - story: An example instead of the input
    steps:
      - user: "why?"
        intent: why
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "just give me an example"
        intent: example
      - action: action_example
      - slot_was_set: [{fields_ready: true}]
      - active_loop: null

  - story: Help in the middle of the form
    steps:
      - user: "A man is cooking dinner."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "what can I ask you?"
        intent: help
      - action: action_help
      - action: input_form
      - user: "A man is in a kitchen."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: The model in the middle of the form
    steps:
      - user: "A man is cooking dinner."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "which model is it?"
        intent: about_model
      - action: action_about_model
      - action: input_form
      - user: "A man sleeps."
        intent: new_input
      - action: input_form
      - slot_was_set: [{fields_ready: true}]
      - slot_was_set: [{requested_slot: null}]
      - active_loop: null
      - action: action_submit_input
      - slot_was_set: [{input: "1"}]

  - story: Cancelling the form
    steps:
      - user: "A man is cooking dinner."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "oh never mind"
        intent: cancel
      - action: action_cancel
      - slot_was_set: [{fields_ready: true}]
      - active_loop: null
      - user: "hello!"
        intent: greet
      - action: action_greet

  - story: Switching task in the form
    steps:
      - user: "A man is cooking dinner."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "switch to the topic task"
        intent: switch_task
      - action: action_switch_task
      - slot_was_set: [{fields_ready: true}]
      - active_loop: null

  - story: Leaving in the form
    steps:
      - user: "why?"
        intent: why
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]
      - user: "bye now"
        intent: goodbye
      - action: action_goodbye
      - slot_was_set: [{fields_ready: true}]
      - active_loop: null

  - story: Off topic
    steps:
      - user: "what's the weather in Berlin"
        intent: out_of_scope
      - action: action_out_of_scope
      - user: "write a haiku about autumn"
        intent: out_of_scope
      - action: action_out_of_scope

  - story: Off topic, then back
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "tell me something funny"
        intent: out_of_scope
      - action: action_out_of_scope
      - user: "ok, why?"
        intent: why
      - action: action_why

  - story: Neither text nor question
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "cool?"
        intent: nlu_fallback
      - action: action_clarify

  - story: Nothing to keep or undo
    steps:
      - user: "keep that one"
        intent: keep
      - action: action_keep
      - user: "go back please"
        intent: undo
      - action: action_undo

  - story: Starting over
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "can we start over"
        intent: cancel
      - action: action_cancel
      - slot_was_set: [{input: null}]
      - user: "why?"
        intent: why
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{requested_slot: fields_ready}]

  - story: Courtesies
    steps:
      - user: "hi there"
        intent: greet
      - action: action_greet
      - user: "how does this thing work"
        intent: help
      - action: action_help
      - user: "thanks a bunch"
        intent: thanks
      - action: action_thanks
      - user: "ok thanks bye"
        intent: goodbye
      - action: action_goodbye
