version: "3.1"

rules:
  # Getting an input

  - rule: Take a new input
    steps:
      - intent: new_input
      - action: action_new_input
    wait_for_user_input: false

  - rule: A question before any input waits for one
    condition:
      - slot_was_set: [{input: null}]
    steps:
      - or:
          - intent: why
          - intent: why_not
          - intent: how_to_change
          - intent: what_if
          - intent: predict
          - intent: confidence
          - intent: similar
      - action: action_new_input
    wait_for_user_input: false

  - rule: Collect the missing fields
    steps:
      - action: action_new_input
      - slot_was_set: [{fields_ready: null}]
      - action: input_form
      - active_loop: input_form

  - rule: Submit the fields
    condition:
      - active_loop: input_form
    steps:
      - action: input_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: action_submit_input

  - rule: Ask when a message could be a text or a question
    steps:
      - intent: nlu_fallback
      - action: action_clarify

  # Questions about the input

  - rule: why
    condition: [slot_was_set: [input]]
    steps: [intent: why, action: action_why]

  - rule: why_not
    condition: [slot_was_set: [input]]
    steps: [intent: why_not, action: action_why_not]

  - rule: how_to_change
    condition: [slot_was_set: [input]]
    steps: [intent: how_to_change, action: action_how_to_change]

  - rule: what_if
    condition: [slot_was_set: [input]]
    steps: [intent: what_if, action: action_what_if]

  - rule: predict
    condition: [slot_was_set: [input]]
    steps: [intent: predict, action: action_predict]

  - rule: confidence
    condition: [slot_was_set: [input]]
    steps: [intent: confidence, action: action_confidence]

  - rule: similar
    condition: [slot_was_set: [input]]
    steps: [intent: similar, action: action_similar]

  # Everything else

  - rule: second_opinion
    steps: [intent: second_opinion, action: action_second_opinion]

  - rule: another
    steps: [intent: another, action: action_another]

  - rule: keep
    steps: [intent: keep, action: action_keep]

  - rule: undo
    steps: [intent: undo, action: action_undo]

  - rule: restore
    steps: [intent: restore, action: action_restore]

  - rule: compare
    steps: [intent: compare, action: action_compare]

  - rule: performance
    steps: [intent: performance, action: action_performance]

  - rule: about_model
    steps: [intent: about_model, action: action_about_model]

  - rule: about_data
    steps: [intent: about_data, action: action_about_data]

  - rule: relies_on
    steps: [intent: relies_on, action: action_relies_on]

  - rule: in_general
    steps: [intent: in_general, action: action_in_general]

  - rule: example
    steps: [intent: example, action: action_example]

  - rule: switch_task
    steps: [intent: switch_task, action: action_switch_task]

  - rule: cancel
    steps: [intent: cancel, action: action_cancel]

  - rule: affirm
    steps: [intent: affirm, action: action_affirm]

  - rule: help
    steps: [intent: help, action: action_help]

  - rule: greet
    steps: [intent: greet, action: action_greet]

  - rule: thanks
    steps: [intent: thanks, action: action_thanks]

  - rule: goodbye
    steps: [intent: goodbye, action: action_goodbye]

  - rule: out_of_scope
    steps: [intent: out_of_scope, action: action_out_of_scope]
