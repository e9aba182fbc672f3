version: "3.1"

# Rules answer single messages. A story is the place for behaviour that depends on earlier turns.
stories:
  - story: The three questions
    steps:
      - intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - intent: why
      - action: action_why
      - intent: how_to_change
      - action: action_how_to_change
      - intent: what_if
      - action: action_what_if

  - story: A question first, then its input
    steps:
      - intent: why
      - action: action_new_input
      - action: input_form
      - active_loop: input_form
      - slot_was_set: [{fields_ready: true}]
      - active_loop: null
      - action: action_submit_input
