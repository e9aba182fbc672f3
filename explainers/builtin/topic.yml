description: What is a news story about?
model: google/flan-t5-base
labels: [World, Sports, Business, Sci/Tech]
prompt: "{text}\n\nWhat is this text about?\nOPTIONS:\n{options}"
statement: This text is about {label}.
examples:  # model-written
  - text: The champions scored twice in extra time to reach the cup final.
  - text: Shares in the airline fell 8% after it warned that fuel costs would wipe out its profit.
  - text: Astronomers using a new space telescope have found water vapour around a distant planet.
