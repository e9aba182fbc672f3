# Model-written.
version: "3.1"

stories:
  - story: The three questions
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "why this answer?"
        intent: why
      - action: action_why
      - user: "how do I change it?"
        intent: how_to_change
      - action: action_how_to_change
      - user: "what if I replace dull with gripping?"
        intent: what_if
      - action: action_what_if

  - story: Why, with typos
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "why is it negatve"
        intent: why
      - action: action_why
      - user: "explian plz"
        intent: why
      - action: action_why

  - story: Why, very politely
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "Sorry to bother you, but could you please tell me what led to that answer?"
        intent: why
      - action: action_why

  - story: Why, without the word
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what are you basing that on"
        intent: why
      - action: action_why
      - user: "tell me what swayed the model"
        intent: why
      - action: action_why

  - story: Why, in words
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "can you put the reason in plain words"
        intent: why
      - action: action_why

  - story: Why, by other methods
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "show it with integrated gradients"
        intent: why
      - action: action_why
      - user: "now try occlusion"
        intent: why
      - action: action_why

  - story: Why not another label
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how come not positive?"
        intent: why_not
      - action: action_why_not

  - story: Why one label rather than another
    steps:
      - user: "Shares fell after the profit warning."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "Why is it World rather than Business?"
        intent: why_not
      - action: action_why_not

  - story: What a word rules out
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "which alternative does \"wooden\" rule out?"
        intent: why_not
      - action: action_why_not

  - story: A concept
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "does the overlap matter here?"
        intent: why
      - action: action_why

  - story: The sentences relied on
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "which sentences did you rely on?"
        intent: why
      - action: action_why

  - story: Comparing choices
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how do the two options differ?"
        intent: why_not
      - action: action_why_not

  - story: How sure
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "how confident r u"
        intent: confidence
      - action: action_confidence
      - user: "what are the probabilities"
        intent: confidence
      - action: action_confidence

  - story: The answer again
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "what does the model make of it?"
        intent: predict
      - action: action_predict

  - story: Similar examples
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "any examples like this in the data?"
        intent: similar
      - action: action_similar

  - story: Performance needs no input
    steps:
      - user: "how accurate is this thing"
        intent: performance
      - action: action_performance
      - user: "what does it usually get wrong?"
        intent: performance
      - action: action_performance

  - story: The model needs no input
    steps:
      - user: "which model is behind this?"
        intent: about_model
      - action: action_about_model

  - story: The data needs no input
    steps:
      - user: "how large is the training set"
        intent: about_data
      - action: action_about_data

  - story: Two questions in one message
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "why, and how do I fix it?"
        intent: why
      - action: action_why

  - story: Two questions in two sentences
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "Are you certain? Why?"
        intent: confidence
      - action: action_confidence

  - story: Thanks, then a question
    steps:
      - user: "The plot was dull and the acting was wooden."
        intent: new_input
      - action: action_new_input
      - slot_was_set: [{input: "1"}, {fields_ready: true}]
      - user: "thanks! and how would I flip it?"
        intent: how_to_change
      - action: action_how_to_change

  - story: What the model relies on, and whether an edit holds in general
    steps:
      - user: "What does this model rely on?"
        intent: relies_on
      - action: action_relies_on
      - user: "Does that hold in general?"
        intent: in_general
      - action: action_in_general
