# Model-written examples.
version: "3.1"

nlu:
  - intent: why
    metadata: {kind: scene}
    examples: |
      - what does it see?
      - what do you see in the photo
      - what does the model see in this picture
      - describe the photo
      - describe the scene
      - show the three levels
      - show me the levels of understanding
      - which objects did you detect
      - show the detected objects
      - list the objects, the situation and the inferences

  - intent: why
    examples: |
      - which part of the photo matters
      - which regions of the image did it use
      - where in the picture is it looking

  - intent: how_to_change
    examples: |
      - what is the smallest part of the photo to hide
      - which region would I have to cover to change the answer

  - intent: what_if
    examples: |
      - what if the dog weren't there?
      - what if the man wasn't in the picture
      - what if there were no people in the photo
      - what if the bus was gone
      - hide the cat
      - hide the woman on the left
      - cover up the pizza
      - block out the cars
      - take the horse out of the image
      - and without the umbrella?
