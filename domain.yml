version: "3.1"

intents:
  - new_input
  - why
  - why_not
  - how_to_change
  - what_if
  - another
  - second_opinion
  - keep
  - undo
  - restore
  - compare
  - predict
  - confidence
  - similar
  - performance
  - about_model
  - about_data
  - relies_on
  - in_general
  - example
  - switch_task
  - cancel
  - affirm
  - help
  - greet
  - thanks
  - goodbye
  - out_of_scope

# Only buttons carry entities. What typed words refer to depends on the task and the input, so actions work it out.
entities:
  - concept: {influence_conversation: false}
  - field: {influence_conversation: false}
  - foil: {influence_conversation: false}
  - held: {influence_conversation: false}
  - keep: {influence_conversation: false}
  - kind: {influence_conversation: false}
  - number: {influence_conversation: false}
  - option: {influence_conversation: false}
  - photo: {influence_conversation: false}
  - task: {influence_conversation: false}
  - version: {influence_conversation: false}
  - word: {influence_conversation: false}

slots:
  memory:  # the id of actions.memory.Memory in the database
    type: text
    influence_conversation: false
    mappings: [{type: custom}]
  input:  # the number of the current version; unset until there is one
    type: text
    mappings: [{type: custom}]
  fields_ready:  # unset while fields of an input are missing. Which fields there are is up to the task.
    type: bool
    mappings: [{type: custom}]

forms:
  input_form:
    required_slots: [fields_ready]

actions:
  - action_new_input
  - validate_input_form
  - action_ask_fields_ready
  - action_submit_input
  - action_example
  - action_switch_task
  - action_cancel
  - action_why
  - action_why_not
  - action_how_to_change
  - action_another
  - action_second_opinion
  - action_what_if
  - action_keep
  - action_undo
  - action_restore
  - action_compare
  - action_predict
  - action_confidence
  - action_similar
  - action_performance
  - action_about_model
  - action_about_data
  - action_relies_on
  - action_in_general
  - action_help
  - action_greet
  - action_thanks
  - action_goodbye
  - action_affirm
  - action_out_of_scope
  - action_clarify

session_config:
  session_expiration_time: 0  # never
  carry_over_slots_to_new_session: true
