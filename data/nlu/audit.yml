# Model-written examples.
version: "3.1"

nlu:
  - intent: relies_on
    examples: |
      - what does this model rely on?
      - what does the model lean on
      - what does it rely on in general
      - what does the model usually depend on
      - does it use any shortcuts?
      - has the model learned shortcuts
      - what shortcuts does it take
      - does the model have spurious correlations
      - are there artifacts it has picked up on
      - what are the model's weak spots and quirks
      - what bugs does this model have
      - what did the audit find
      - show me the audit
      - audit results
      - audit the model
      - which words does it lean on across the dataset
      - which words sway it most in general
      - what patterns does the classifier rely on overall
      - what are its trigger words
      - what is this model biased towards
      - what cues does it key on, generally speaking
      - what does this classifier really go by

  - intent: in_general
    examples: |
      - does that hold in general?
      - does this hold for other texts
      - is that true in general
      - does it generalise?
      - does that generalize
      - does that always work
      - would that edit work on other rows
      - test that across the dataset
      - try that change on the whole dataset
      - apply this edit to the other examples
      - is that a pattern or a one-off?
      - is that a fluke
      - is this just a coincidence
      - does the same change flip other reviews too
      - does that trick work everywhere
      - check that on more examples
      - is it always like that?
      - is that systematic
      - how general is that effect
      - does it do that every time
